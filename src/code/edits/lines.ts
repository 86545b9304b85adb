import { diffArrays } from 'diff';
import { isBlank } from '../lines';

/** Past this many changed lines a diff takes quadratic time, and finds little worth keeping. */
const MOST_DIFFERENCES = 1000;

export interface Step {
  readonly kind: 'kept' | 'removed' | 'added';
  readonly text: string;
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

/** Equal for lines that differ only in the amount of white space. */
export function squeeze(line: string): string {
  return line.trim().replace(/\s+/g, ' ');
}

export function trimBlankLines(lines: readonly string[]): string[] {
  const hasText = (line: string): boolean => !isBlank(line);
  return lines.slice(Math.max(0, lines.findIndex(hasText)), lines.findLastIndex(hasText) + 1);
}

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
}

/** The steps that turn one list of lines into another. */
export function align(before: readonly string[], after: readonly string[]): Step[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const removed = before.slice(head, before.length - tail);
  const added = after.slice(head, after.length - tail);
  const middle = diffArrays(removed, added, { maxEditLength: MOST_DIFFERENCES })?.flatMap((part) =>
    steps(part.added ? 'added' : part.removed ? 'removed' : 'kept', part.value),
  );

  return [
    ...steps('kept', before.slice(0, head)),
    ...(middle ?? [...steps('removed', removed), ...steps('added', added)]),
    ...steps('kept', before.slice(before.length - tail)),
  ];
}

function steps(kind: Step['kind'], lines: readonly string[]): Step[] {
  return lines.map((text) => ({ kind, text }));
}

/** The share of the original's non-blank lines that the other lines hold too; 1 if it has none. */
export function shareKept(original: readonly string[], other: readonly string[]): number {
  const held = new Set(other.map(squeeze));
  const lines = original.map(squeeze).filter(Boolean);
  return lines.length === 0 ? 1 : lines.filter((line) => held.has(line)).length / lines.length;
}
