import { isDeepStrictEqual } from 'node:util';
import { INLINE_TESTS, type Restored } from './restored';

const DOCTEST = /^[ \t]*>>>.*(?:\r?\n(?![ \t]*(?:\r?$|"""|''')).*)*/gm;
const IN_SOURCE = /^if \(import\.meta\.vitest\) \{[^]*?^\}|^.*import\.meta\.vitest[^]*/gm;

/** Keeps the examples in a module whose docstrings the suite runs. */
export function keepPythonDoctests(before: string, after: string): Restored | undefined {
  return keepMatches(DOCTEST, { before, after, reason: 'its doctests' });
}

/** Keeps Vitest's `if (import.meta.vitest)` blocks. */
export function keepInSourceTests(before: string, after: string): Restored | undefined {
  return keepMatches(IN_SOURCE, { before, after, reason: INLINE_TESTS });
}

function keepMatches(
  pattern: RegExp,
  { before, after, reason }: { before: string; after: string; reason: string },
): Restored | undefined {
  const [own, edited] = [before.match(pattern) ?? [], after.match(pattern) ?? []];
  if (isDeepStrictEqual(own, edited)) return undefined;
  if (own.length !== edited.length) return { reason };

  const originals = [...own];
  return { reason, text: after.replace(pattern, () => originals.shift() ?? '') };
}
