/** A provider's prompt cache, as OpenAI and Anthropic document theirs. A token is four characters. */
import { createHash } from 'node:crypto';

/** One piece of a prompt. A breakpoint asks for all up to its end to be cached. */
export interface Block {
  text: string;
  breakpoint?: boolean;
}

export interface Charge {
  /** With the two below. */
  input: number;
  cached: number;
  written: number;
}

const SHORTEST_PREFIX = 1024;

export const tokensOf = (text: string) => Math.ceil(text.length / 4);

export const digest = (...parts: unknown[]) =>
  createHash('sha256').update(JSON.stringify(parts)).digest('base64');

export function createCache() {
  const entries = new Set<string>();

  /** An entry is found only within `lookBack` blocks of a breakpoint, and only after its `commit`. */
  return (
    blocks: Block[],
    { scope, lookBack = Infinity }: { scope: unknown; lookBack?: number },
  ) => {
    let [key, input] = [digest(scope), 0];
    const prefixes = blocks.map(({ text, breakpoint }, at) => {
      [key, input] = [digest(key, text), input + tokensOf(text)];
      return { key, tokens: input, breakpoint, at };
    });
    const marked = prefixes.filter((one) => one.breakpoint && one.tokens >= SHORTEST_PREFIX);
    const isInReach = (at: number) =>
      marked.some((mark) => mark.at >= at && mark.at - at < lookBack);
    const cached =
      prefixes.findLast((one) => entries.has(one.key) && isInReach(one.at))?.tokens ?? 0;
    const charge: Charge = { input, cached, written: (marked.at(-1)?.tokens ?? 0) - cached };
    return { charge, commit: () => marked.forEach((mark) => entries.add(mark.key)) };
  };
}
