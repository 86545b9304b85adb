import { posix } from 'node:path';
import { count, listSome, startOf } from '../../base/text/text';
import { EXCLUSIONS } from '../../code/exclusions';
import { nearestFirst, stemOf } from '../../code/paths';
import type { Lookup } from '../../code/reply/commands';
import type { ContextFile } from './context';
import type { PatchedFiles } from './patched-files';

export interface Answer {
  readonly text: string;
  readonly read?: Pick<ContextFile, 'path' | 'extent'>;
}

type Read = Extract<Lookup, { kind: 'read' }>;

/** Characters set aside for an answer's heading, fences and closing note, besides its path. */
const FRAME = 130;

export async function answerRead(read: Read, files: PatchedFiles, room: number): Promise<Answer> {
  const path = posix.normalize(read.path.trim().replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');
  if (/^(\/|\.\.(\/|$)|[A-Za-z]:\/)/.test(path)) {
    return { text: `${path} is outside the repository. Give a path relative to its root.` };
  }

  const entries = entriesOf(path, files.paths);
  if (entries.length > 0) return { text: listing(path, entries, room) };

  const file = await files.read(path);
  if ('exclusion' in file) {
    const similar = file.exclusion === 'missing' ? similarPaths(path, files.paths) : [];
    const hint = similar.length > 0 ? ` Did you mean ${listSome(similar, 5)}?` : '';
    return { text: `${path} ${EXCLUSIONS[file.exclusion]}, so you cannot read it.${hint}` };
  }
  return excerpt({ ...read, path }, file, room - FRAME - 2 * path.length);
}

function excerpt(
  { path, ...asked }: Read,
  { lines, isRedacted }: { lines: readonly string[]; isRedacted: boolean },
  room: number,
): Answer {
  if (lines.length === 0) return { text: `${path} is empty.`, read: { path, extent: 'whole' } };

  const ends = [asked.from ?? 1, asked.to ?? Infinity].map((line) => Math.max(1, line));
  const from = Math.min(...ends);
  const wanted = lines.slice(from - 1, Math.max(...ends));
  if (wanted.length === 0) return { text: `${path} has only ${count(lines.length, 'line')}.` };

  const fitting = leading(wanted, room);
  const isClipped = fitting.length === 0;
  const shown = isClipped ? [`${startOf(wanted[0] ?? '', room)}[…]`] : fitting;
  const to = from + shown.length - 1;
  const isWhole = shown.length === lines.length && !isClipped;

  const heading = isWhole ? path : `${path}, lines ${from}-${to} of ${lines.length}`;
  const rest = `${path}:${to + 1}-${from + wanted.length - 1}`;
  const note = shown.length < wanted.length ? [`Cut to fit. For the rest: READ ${rest}`] : [];
  const fence = fenceFor(shown);
  return {
    text: [heading, fence, ...shown, fence, ...note].join('\n'),
    read: { path, extent: isWhole && !isRedacted ? 'whole' : 'excerpt' },
  };
}

/** The first lines that fit in this many characters. */
export function leading(lines: readonly string[], room: number): readonly string[] {
  let used = 0;
  const end = lines.findIndex((line) => (used += line.length + 1) > room);
  return end < 0 ? lines : lines.slice(0, end);
}

function fenceFor(lines: readonly string[]): string {
  const longest = lines.reduce(
    (most, line) => Math.max(most, /^\s*(`*)/.exec(line)?.[1]?.length ?? 0),
    2,
  );
  return '`'.repeat(longest + 1);
}

function entriesOf(folder: string, paths: readonly string[]): string[] {
  const prefix = folder === '.' ? '' : `${folder}/`;
  const inside = paths.filter((path) => path.startsWith(prefix));
  return [...new Set(inside.map((path) => path.slice(prefix.length).replace(/\/.*/, '/')))];
}

function listing(folder: string, entries: readonly string[], room: number): string {
  const shown = leading(entries, room - FRAME - folder.length);
  const left = entries.length - shown.length;
  const note = left > 0 ? [`… and ${left} more. FIND part of a name to look for it.`] : [];
  return [`${folder} is a folder. It holds:`, ...shown, ...note].join('\n');
}

/** Files of the same name elsewhere, else its would-be neighbours. */
function similarPaths(path: string, paths: readonly string[]): string[] {
  const stem = stemOf(path);
  const namesakes = paths.filter((other) => stemOf(other) === stem);
  if (namesakes.length > 0) return nearestFirst(namesakes, path);

  const neighbours = paths.filter((other) => posix.dirname(other) === posix.dirname(path));
  return neighbours.filter((other) => stemOf(other).startsWith(stem.slice(0, 3)));
}
