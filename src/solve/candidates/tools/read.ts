import { posix } from 'node:path';
import * as z from 'zod';
import { count, listSome, startOf } from '../../../base/text/text';
import { Refusal } from '../../../code/edits/edit';
import { EXCLUSIONS } from '../../../code/exclusions';
import { fenced } from '../../../code/fence';
import { nearestFirst, stemOf } from '../../../code/paths';
import { quote } from '../../../testing/shell';
import { inShell, isOutside, outsideRefusal, workspacePath } from './paths';
import type { ReadingContext, Tool, ToolOutput } from './tool';

const input = z.object({
  path: z.string(),
  start_line: z.number().optional(),
  end_line: z.number().optional(),
});

type Input = z.infer<typeof input>;

/** Characters set aside for an answer's heading, fences and closing note, besides its path. */
const FRAME = 130;

export const read: Tool<Input, ReadingContext> = {
  name: 'read',
  description: 'Shows a file, or some of its lines, counted from 1. Lists a folder.',
  input,
  state: 'reading',
  subject: ({ path, start_line, end_line = '' }) =>
    start_line === undefined ? path : `${path}:${start_line}-${end_line}`,

  async use(asked, context) {
    const { files, room } = context;
    const path = workspacePath(asked.path, context);
    if (isOutside(path)) {
      return (await readInShell({ ...asked, path }, context)) ?? refuse(outsideRefusal(path));
    }

    const entries = entriesOf(path, files.paths);
    if (entries.length > 0) return { text: listing(path, entries, room) };

    const file = await files.read(path);
    if ('lines' in file) return excerpt({ ...asked, path }, file, room - FRAME - path.length);

    const isMissing = file.exclusion === 'missing';
    const similar = isMissing ? similarPaths(path, files.paths) : [];
    const hint = similar.length > 0 ? ` Did you mean ${listSome(similar, 5)}?` : '';
    const ignored = isMissing ? await readInShell({ ...asked, path }, context) : undefined;
    const why = `${path} ${EXCLUSIONS[file.exclusion]}, so you cannot read it.${hint}`;
    return ignored ?? refuse(new Refusal(why));
  },
};

function refuse(refusal: Refusal): never {
  throw refusal;
}

/** For a dependency or a scratch file. */
async function readInShell(asked: Input, context: ReadingContext): Promise<ToolOutput | undefined> {
  const { from, to } = rangeOf(asked);
  const range = `${from},${to === Infinity ? '$' : to}p`;
  const ran = await inShell(context, `sed -n '${range}' < ${quote(asked.path)}`);
  return ran?.exitCode === 0 ? { text: `${asked.path}\n${fenced(ran.output)}` } : undefined;
}

function rangeOf({ start_line = 1, end_line = Infinity }: Input): { from: number; to: number } {
  const ends = [start_line, end_line < 0 ? Infinity : end_line].map((line) =>
    Math.max(1, Math.floor(line)),
  );
  return { from: Math.min(...ends), to: Math.max(...ends) };
}

function excerpt(
  asked: Input,
  { lines, isRedacted }: { lines: readonly string[]; isRedacted: boolean },
  room: number,
): ToolOutput {
  const { path } = asked;
  if (lines.length === 0) return { text: `${path} is empty.`, read: { path, extent: 'whole' } };

  const { from, to: last } = rangeOf(asked);
  const wanted = lines.slice(from - 1, last);
  if (wanted.length === 0) return { text: `${path} has only ${count(lines.length, 'line')}.` };

  const fitting = leading(wanted, room);
  const isClipped = fitting.length === 0;
  const shown = isClipped ? [`${startOf(wanted[0] ?? '', room)}[…]`] : fitting;
  const to = from + shown.length - 1;
  const isWhole = shown.length === lines.length && !isClipped;

  const heading = isWhole ? path : `${path}, lines ${from}-${to} of ${lines.length}`;
  const note = shown.length < wanted.length ? [`Cut to fit. Read on from line ${to + 1}.`] : [];
  return {
    text: [heading, fenced(`${shown.join('\n')}\n`), ...note].join('\n'),
    read: { path, extent: isWhole && !isRedacted ? 'whole' : 'excerpt' },
  };
}

/** The first lines that fit in this many characters. */
export function leading(lines: readonly string[], room: number): readonly string[] {
  let used = 0;
  const end = lines.findIndex((line) => (used += line.length + 1) > room);
  return end < 0 ? lines : lines.slice(0, end);
}

function entriesOf(folder: string, paths: readonly string[]): string[] {
  const prefix = folder === '.' ? '' : `${folder}/`;
  const inside = paths.filter((path) => path.startsWith(prefix));
  return [...new Set(inside.map((path) => path.slice(prefix.length).replace(/\/.*/, '/')))];
}

function listing(folder: string, entries: readonly string[], room: number): string {
  const shown = leading(entries, room - FRAME - folder.length);
  const left = entries.length - shown.length;
  const note = left > 0 ? [`… and ${left} more. Search for part of a name to find it.`] : [];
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
