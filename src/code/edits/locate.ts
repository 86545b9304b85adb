import { tally } from '../../base/collections';
import { isBlank } from '../lines';
import { squeeze, wordsOf } from './lines';

/** The lines from `start` up to `end`, counting from 0. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export function exactMatches(file: readonly string[], search: readonly string[]): Range[] {
  return occurrences(file, search).map((start) => ({ start, end: start + search.length }));
}

/** Matches that ignore indentation, the amount of other white space, and blank lines. */
export function tolerantMatches(file: readonly string[], search: readonly string[]): Range[] {
  const positions = file.flatMap((line, index) => (isBlank(line) ? [] : [index]));
  const wanted = search.map(squeeze).filter(Boolean);

  return occurrences(file.map(squeeze).filter(Boolean), wanted).map((first) => ({
    start: positions[first] ?? 0,
    end: (positions[first + wanted.length - 1] ?? 0) + 1,
  }));
}

/** Where a piece of one line occurs without splitting a word or an operator. */
export function fragmentMatches(
  file: readonly string[],
  fragment: string,
): { line: number; column: number }[] {
  const wanted = tokensOf(fragment).map(([token]) => token);

  return file.flatMap((text, line) => {
    if (!text.includes(fragment)) return [];
    const tokens = tokensOf(text);
    const texts = tokens.map(([token]) => token);
    return occurrences(texts, wanted).map((first) => ({ line, column: tokens[first]?.index ?? 0 }));
  });
}

function tokensOf(text: string): RegExpExecArray[] {
  return [...text.matchAll(/[\p{L}\p{N}_$]+|[-+*/<>=!&|]+|[^]/gu)];
}

/** The stretch of the file that shares the most words with the search, if any shares enough. */
export function closestMatch(
  file: readonly string[],
  search: readonly string[],
): Range | undefined {
  const wanted = tally(search.flatMap(wordsOf));
  const held = new Map<string, number>();
  let shared = 0;
  let best = { shared: 0, end: 0 };

  const move = (line: string | undefined, by: 1 | -1): void => {
    for (const word of wordsOf(line ?? '')) {
      const before = held.get(word) ?? 0;
      const most = wanted.get(word) ?? 0;
      held.set(word, before + by);
      shared += Math.min(before + by, most) - Math.min(before, most);
    }
  };

  file.forEach((line, index) => {
    move(line, 1);
    move(file[index - search.length], -1);
    if (shared > best.shared) best = { shared, end: index + 1 };
  });

  if (best.shared === 0 || best.shared < wanted.size / 3) return undefined;
  return { start: Math.max(0, best.end - search.length), end: best.end };
}

/** Knuth-Morris-Pratt, so that a file of near-identical lines still takes linear time. */
function occurrences(items: readonly string[], wanted: readonly string[]): number[] {
  if (wanted.length === 0) return [];
  const fallback = [0];

  const advance = (matched: number, item: string): number => {
    while (matched > 0 && item !== wanted[matched]) matched = fallback[matched - 1] ?? 0;
    return item === wanted[matched] ? matched + 1 : 0;
  };
  for (const item of wanted.slice(1)) fallback.push(advance(fallback.at(-1) ?? 0, item));

  const starts: number[] = [];
  let matched = 0;
  items.forEach((item, index) => {
    matched = advance(matched, item);
    if (matched === wanted.length) starts.push(index + 1 - matched);
  });
  return starts;
}
