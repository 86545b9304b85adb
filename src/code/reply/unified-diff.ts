import { Refusal, type Edit } from '../edits/edit';
import { isBlank } from '../lines';
import { unquote } from './path-line';

const NO_FILE = '/dev/null';
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const GIT_HEADER =
  /^(?:diff -|index \w+\.\.|(?:new|deleted) file mode|(?:old|new) mode \d|similarity index|rename )/;
const NEW_MODE = /^new (?:file )?mode (\d{6})\s*$/;

export function startsDiff(lines: readonly string[], index: number): boolean {
  return lines[index]?.startsWith('diff --git ') === true || startsFile(lines, index);
}

function startsFile(lines: readonly string[], index: number): boolean {
  return /^--- \S/.test(lines[index] ?? '') && /^\+\+\+ \S/.test(lines[index + 1] ?? '');
}

/** Where a diff with no fence around it gives way to prose. */
export function endOfBareDiff(lines: readonly string[], start: number): number {
  let owed = { before: 0, after: 0 };

  for (let index = start; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const header = HUNK_HEADER.exec(line);

    if (header) {
      owed = { before: Number(header[1] ?? 1), after: Number(header[3] ?? 1) };
    } else if (line === '' && owed.before <= 0 && owed.after <= 0 && startsList(lines[index + 1])) {
      return index;
    } else if (line === '' || /^[-+ ]/.test(line)) {
      if (!line.startsWith('+')) owed.before--;
      if (!line.startsWith('-')) owed.after--;
    } else if (!/^(?:@@|\\)/.test(line) && !GIT_HEADER.test(line)) {
      // Dropping the changes after a line that only lost its mark would apply half a hunk.
      if (lines[index - 1] === '' || !/^[-+]/.test(lines[index + 1] ?? '')) return index;
    }
  }
  return lines.length;
}

function startsList(line: string | undefined): boolean {
  return /^[-+] \S/.test(line ?? '');
}

/** The edits of a diff. Counts in its hunk headers are ignored, since models get them wrong. */
export function parseDiff(lines: readonly string[], defaultPath: string | undefined): Edit[] {
  const edits: Edit[] = [];
  let file = { from: defaultPath, to: defaultPath };
  let hunk: string[] = [];
  let line = 0;

  const endHunk = (): void => {
    edits.push(...editsOfHunk(hunk, { ...file, line }));
    hunk = [];
    line = 0;
  };

  for (let index = 0; index < lines.length; index++) {
    const text = lines[index] ?? '';

    if (startsFile(lines, index)) {
      endHunk();
      file = pathsOf(text, lines[++index] ?? '');
      if (file.to === NO_FILE && file.from) edits.push({ kind: 'delete', path: file.from });
    } else if (text.startsWith('@@')) {
      endHunk();
      line = Number(HUNK_HEADER.exec(text)?.[2] ?? 0);
    } else if (text.startsWith('rename to ') && lines[index - 1]?.startsWith('rename from ')) {
      const path = lines[index - 1]?.slice('rename from '.length) ?? '';
      edits.push({ kind: 'move', path, to: text.slice('rename to '.length) });
    } else if (GIT_HEADER.test(text)) {
      endHunk();
    } else if (!text.startsWith('\\')) {
      hunk.push(text);
    }
  }
  endHunk();
  return [...edits, ...modesIn(lines)];
}

/** They come after the other edits, by which a new or renamed file exists. */
function modesIn(lines: readonly string[]): Edit[] {
  return lines.flatMap((text, index): Edit[] => {
    const mode = NEW_MODE.exec(text)?.[1];
    if (mode === undefined) return [];
    if (!mode.startsWith('100')) throw new Refusal('A diff cannot make a link or a submodule.');

    const rest = lines.slice(index + 1);
    const next = rest.findIndex((line) => !GIT_HEADER.test(line) || line.startsWith('diff '));
    const hasContent = startsFile(rest, next);
    const path = hasContent
      ? pathsOf(rest[next] ?? '', rest[next + 1] ?? '').to
      : pathInHeader(lines.slice(0, index));
    const isNew = text.startsWith('new file');
    const executable = mode === '100755';

    const edits: Edit[] = isNew && !hasContent ? [{ kind: 'create', path, lines: [] }] : [];
    return isNew && !executable ? edits : [...edits, { kind: 'mode', path, executable }];
  });
}

/** A file with no hunks is named only by the `diff --git` line above. */
function pathInHeader(above: readonly string[]): string {
  const header = above.findLast((line) => line.startsWith('diff --git ')) ?? '';
  const path = / "?b\/(.+?)"?\s*$/.exec(header)?.[1];
  if (path === undefined) throw new Refusal('Put "diff --git a/PATH b/PATH" above a file mode.');
  return path;
}

function pathsOf(fromLine: string, toLine: string): { from: string; to: string } {
  const pathOn = (line: string): string => unquote(line.slice(4).split('\t')[0] ?? '');
  const [from, to] = [pathOn(fromLine), pathOn(toLine)];
  const hasPrefixes = /^(?:a\/|\/dev\/null$)/.test(from) && /^(?:b\/|\/dev\/null$)/.test(to);
  return hasPrefixes
    ? { from: from.replace(/^a\//, ''), to: to.replace(/^b\//, '') }
    : { from, to };
}

function editsOfHunk(
  hunk: readonly string[],
  { from, to: path, line }: { from?: string; to?: string; line: number },
): Edit[] {
  if (path === NO_FILE || !hunk.some((text) => /^[-+]/.test(text))) return [];

  const lines = hunk.slice(0, hunk.findLastIndex((text) => text !== '') + 1);
  const without = (mark: string): string[] =>
    lines.filter((text) => !text.startsWith(mark)).map((text) => text.replace(/^[-+ ]/, ''));
  const [search, replace] = [without('+'), without('-')];

  if (path && (from === NO_FILE || (search.length === 0 && line <= 1))) {
    return [{ kind: 'create', path, lines: replace }];
  }
  if (search.every(isBlank)) {
    throw new Refusal('A hunk has no unchanged lines to place it by. Include a few around it.');
  }
  return [{ kind: 'block', path, search, replace, line }];
}
