import type { Alternative } from '../../models/chat';
import { PROMPT_BATCH, readPrompt, type Reading } from './generate';
import type { Llama } from './llama';

const ALTERNATIVES = 8;

/** Reads a draft as if it were the reply, and tells what else the model might have written. */
export async function proofread(
  llama: Llama,
  reading: Reading,
  draft: readonly number[],
): Promise<{ alternatives: Alternative[]; cachedTokens: number }> {
  const { model, sequence } = llama;
  const { prompt, signal, onText } = reading;
  const cachedTokens = await readPrompt(llama, reading);

  const textOf = (tokens: readonly number[]): string =>
    model.detokenize(tokens, false, prompt.slice(-4));
  const read = [...prompt.slice(-1), ...draft];
  const alternatives: Alternative[] = [];

  for (let from = 0; from < draft.length; from += PROMPT_BATCH) {
    signal.throwIfAborted();
    const batch = draft.slice(from, from + PROMPT_BATCH);
    const predictions = await sequence.controlledEvaluate(
      batch.map((token, index) => [
        read[from + index] ?? token,
        { generateNext: { logits: { filter: { tokens: [token], includeTop: ALTERNATIVES } } } },
      ]),
    );
    batch.forEach((token, index) => {
      const at = textOf(draft.slice(0, from + index)).length;
      for (const [other, chance] of chancesOf(predictions[index]?.next.logits ?? new Map())) {
        const instead = textOf([other]);
        if (other !== token && instead)
          alternatives.push({ at, written: textOf([token]), instead, chance });
      }
    });
    onText('');
  }
  return { alternatives, cachedTokens };
}

/** The softmax, among these tokens alone. The rest hold little. */
function chancesOf(logits: ReadonlyMap<number, number>): [number, number][] {
  const highest = Math.max(...logits.values());
  const weightOf = (logit: number): number => Math.exp(logit - highest);
  const total = [...logits.values()].reduce((sum, logit) => sum + weightOf(logit), 0);
  return [...logits].map(([token, logit]) => [token, weightOf(logit) / total]);
}
