/** A task breaks the tree by replacing text, so that it outlives edits elsewhere in the file. */
import { structuredPatch, type StructuredPatchHunk } from 'diff';
import type { Range } from '../../code/lines';

export interface Replacement {
  readonly path: string;
  /** It must be in the file exactly once. Lines end in LF, whatever the file has. */
  readonly find: string;
  /** `null` removes the file, all of which `find` then holds. */
  readonly replace: string | null;
}

/** The file after these replacements: `null` if it is removed, `undefined` if one does not fit. */
export function replaced(
  original: string,
  replacements: readonly Replacement[],
): string | null | undefined {
  let text = original;
  for (const { find, replace } of replacements) {
    if (replace === null) return text.trim() === find.trim() ? null : undefined;
    if (!holdsOnce(text, find)) return undefined;
    text = text.replace(find, () => replace);
  }
  return text;
}

/** Replaces these lines, and takes in as many around them as it needs to be found only there. */
export function anchored(
  { path, lines }: { readonly path: string; readonly lines: readonly string[] },
  range: Range,
  replacement: readonly string[],
): Replacement {
  const text = lines.join('\n');
  for (let margin = replacement.length > 0 ? 0 : 1; ; margin++) {
    const above = lines.slice(Math.max(0, range.from - 1 - margin), range.from - 1);
    const below = lines.slice(range.to, range.to + margin);
    const find = [...above, ...lines.slice(range.from - 1, range.to), ...below].join('\n');
    if (find === text || holdsOnce(text, find)) {
      return { path, find, replace: [...above, ...replacement, ...below].join('\n') };
    }
  }
}

/** Takes a past hunk back in today's text, with as much of its context as is still there. */
export function undoing(
  { path, text }: { readonly path: string; readonly text: string },
  hunk: StructuredPatchHunk,
): Replacement | undefined {
  const lines = hunk.lines.filter((line) => !line.startsWith('\\'));
  const isChange = (line: string): boolean => /^[+-]/.test(line);
  const [first, last] = [lines.findIndex(isChange), lines.findLastIndex(isChange)];

  const options = [3, 2, 1].map((margin) => {
    const kept = lines.slice(Math.max(0, first - margin), last + 1 + margin);
    const without = (mark: string): string =>
      kept
        .filter((line) => !line.startsWith(mark))
        .map((line) => line.slice(1).replace(/\r$/, ''))
        .join('\n');
    return { path, find: without('-'), replace: without('+') };
  });
  return options.find(({ find }) => holdsOnce(text, find));
}

export function hunksBetween(
  before: string,
  after: string,
  context: number,
): StructuredPatchHunk[] {
  return structuredPatch('', '', before, after, undefined, undefined, { context }).hunks;
}

/** The lines that a setup takes away, which a solution has to bring back. */
export function answerLines({ find, replace }: Replacement): string[] {
  return hunksBetween(`${find}\n`, `${replace ?? ''}\n`, 0)
    .flatMap((hunk) => hunk.lines.filter((line) => line.startsWith('-')))
    .map((line) => line.slice(1).trim())
    .filter((line) => line !== '');
}

/** For comparing code whose layout may differ. */
export function squashed(text: string): string {
  return text.replace(/\s+/g, '');
}

function holdsOnce(text: string, part: string): boolean {
  const at = text.indexOf(part);
  return part !== '' && at >= 0 && !text.includes(part, at + 1);
}
