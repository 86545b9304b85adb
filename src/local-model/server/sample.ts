import type { Sequence, TokenBias } from './llama';

export interface Sampling {
  readonly temperature: number;
  readonly seed: number;
  /** For the very next token, if it needs one. */
  readonly bias: () => TokenBias | undefined;
}

/** Four tokens at once cost about as much as two, one by one. */
export const GUESSED = 3;
const [SHORTEST_MATCH, LONGEST_MATCH] = [3, 12];
export const SEEDS = 2 ** 32 - 1;

/**
 * The tokens that follow a prompt of which all but the last token has been read. A rewrite mostly
 * copies its prompt, so a few tokens are guessed from there and checked in the same pass. Each
 * place has its own seed, and a guess therefore changes no token.
 *
 * The package has such a predictor, but in 3.22.3 it accepts only the first token of each guess.
 */
export async function* sample(
  sequence: Sequence,
  prompt: readonly number[],
  { temperature, seed, bias }: Sampling,
): AsyncGenerator<number, void> {
  const tokens = [...prompt];
  for (;;) {
    const tokenBias = bias();
    const fed = [...tokens.slice(-1), ...(tokenBias ? [] : guess(tokens))];
    const predictions = await sequence.controlledEvaluate(
      fed.map((token, ahead) => {
        const own = (seed + 7919 * (tokens.length - prompt.length + ahead)) % SEEDS;
        return [
          token,
          { generateNext: { token: true, options: { temperature, seed: own, tokenBias } } },
        ];
      }),
    );

    for (const [ahead, prediction] of predictions.entries()) {
      const token = prediction?.next.token;
      if (typeof token !== 'number') throw new Error('The model gave no next token.');
      tokens.push(token);
      yield token;
      if (token !== fed[ahead + 1]) break;
    }
    await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
  }
}

/** What followed the longest earlier occurrence of the latest tokens. */
export function guess(tokens: readonly number[]): number[] {
  let best = { length: SHORTEST_MATCH - 1, end: tokens.length };
  for (let end = tokens.length - 1; end > 0; end--) {
    let length = 0;
    while (length < LONGEST_MATCH && tokens[end - 1 - length] === tokens.at(-1 - length)) length++;
    if (length > best.length) best = { length, end };
  }
  return tokens.slice(best.end, best.end + GUESSED);
}
