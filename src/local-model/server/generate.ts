import type { Llama, TokenBias } from './llama';
import { sample } from './sample';

export interface Reading {
  readonly prompt: number[];
  readonly signal: AbortSignal;
  /** Also called with no text while the prompt is read, as a sign of life. */
  readonly onText: (text: string) => void;
}

export interface Generation extends Reading {
  /**
   * White space that the reply must begin with, and that is not passed on. Models read a line break
   * and the indent after it as one token, so a prompt that ended in a bare break would say "no indent".
   */
  readonly owed: string;
  readonly maxTokens: number;
  readonly temperature: number;
  readonly seed: number;
  readonly stop: readonly string[];
}

export interface Generated {
  readonly finish: 'stop' | 'length';
  readonly outputTokens: number;
  /** The prompt's first tokens, which the previous request had already evaluated. */
  readonly cachedTokens: number;
}

/** Evaluation cannot be interrupted, so this bounds how long a cancelled request goes on. */
export const PROMPT_BATCH = 128;
const DECISIVE_LOGIT = 1000;

/** Reads all but the prompt's last token, from which the reply is sampled. */
export async function readPrompt(
  { sequence }: Llama,
  { prompt, signal, onText }: Reading,
): Promise<number> {
  signal.throwIfAborted();
  const known = prompt.slice(0, -1);
  await sequence.adaptStateToTokens(known, false);
  const cachedTokens = sequence.nextTokenIndex;
  for (let from = cachedTokens; from < known.length; from += PROMPT_BATCH) {
    signal.throwIfAborted();
    await sequence.evaluateWithoutGeneratingNewTokens(known.slice(from, from + PROMPT_BATCH));
    onText('');
  }
  return cachedTokens;
}

export function createGenerator(llama: Llama): (generation: Generation) => Promise<Generated> {
  const { model, sequence } = llama;
  let spaced: { token: number; text: string }[] | undefined;

  function biasTowards(owed: string): TokenBias | undefined {
    if (!owed) return undefined;
    const before = model.tokenize('a', false);
    spaced ??= [...model.iterateAllTokens()]
      .map((token) => ({ token, text: model.detokenize([token], false, before) }))
      .filter(({ text }) => /^\s/.test(text));
    const fitting = spaced.filter(({ text }) => text.startsWith(owed) || owed.startsWith(text));
    return llama.createBias().set(
      fitting.map(({ token }) => token),
      { logit: DECISIVE_LOGIT },
    );
  }

  return async (generation) => {
    const { prompt, owed, maxTokens, temperature, seed, stop, signal, onText } = generation;
    const cachedTokens = await readPrompt(llama, generation);

    // Text that may yet turn out to be a stop string, or half of a character, is held back.
    const heldBack = Math.max(2, ...stop.map(({ length }) => length));
    const output: number[] = [];
    let written = '';
    let reply = '';
    let passedOn = 0;
    let finish: Generated['finish'] = 'stop';

    const bias = (): TokenBias | undefined => biasTowards(owed.slice(written.length));
    for await (const token of sample(sequence, prompt, { temperature, seed, bias })) {
      signal.throwIfAborted();
      if (model.isEogToken(token)) break;
      output.push(token);
      written = model.detokenize(output, false, prompt.slice(-4));
      reply = written.slice(owed.length);

      const stops = stop.map((text) => reply.indexOf(text)).filter((place) => place >= 0);
      if (stops.length > 0) {
        reply = reply.slice(0, Math.min(...stops));
        break;
      }
      if (output.length >= maxTokens) {
        finish = 'length';
        break;
      }
      const settled = Math.max(passedOn, reply.replace(/\uFFFD+$/, '').length - heldBack);
      onText(reply.slice(passedOn, settled));
      passedOn = settled;
    }

    onText(reply.slice(passedOn));
    return { finish, outputTokens: output.length, cachedTokens };
  };
}
