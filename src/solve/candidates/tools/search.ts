import * as z from 'zod';
import { isBuiltOrBorrowed, isCodePath, isTestPath } from '../../../base/source-kinds';
import { count, listSome } from '../../../base/text/text';
import { Refusal } from '../../../code/edits/edit';
import type { Match } from '../../../workspace/snapshot/search';
import type { PatchedFiles } from './patched-files';
import { workspacePath } from './paths';
import { leading } from './read';
import type { ReadingContext, Tool, ToolOutput } from './tool';

const input = z.object({
  text: z.string(),
  path: z.string().optional().describe('A file or folder to keep to.'),
});

type Input = z.infer<typeof input>;

export const search: Tool<Input, ReadingContext> = {
  name: 'search',
  description:
    'Finds the lines and paths that hold an exact text, definitions first. It takes no patterns.',
  input,
  state: 'reading',
  subject: ({ text, path }) => (path ? `${text} in ${path}` : text),
  use: searchFor,
};

const MOST_FILES = 200;
const MOST_LINES_A_FILE = 8;
const MOST_CHARACTERS_A_LINE = 160;
/** Characters set aside for the closing note. */
const NOTE = 90;
const LONGEST_ANSWER = 10_000;

const DEFINES =
  /\b(def|class|function|func|fn|interface|type|struct|enum|trait|const)\s+(\([^()]*\)\s*)?$/;

async function searchFor({ text, ...asked }: Input, context: ReadingContext): Promise<ToolOutput> {
  if (!text.trim() || /[\n\0]/.test(text)) throw new Refusal('Give one line of text to look for.');
  const { files } = context;
  const within = workspacePath(asked.path ?? '.', context);
  const skip = (path: string): boolean => within !== '.' && !`${path}/`.startsWith(`${within}/`);

  const { paths, isComplete } = await files.mayHold(text, { limit: MOST_FILES, skip });
  const matches = (await Promise.all(paths.map((path) => matchesIn(path, text, files)))).flat();
  const named = files.paths.filter((path) => path.toLowerCase().includes(text.toLowerCase()));
  const byName = named.length > 0 ? [`Files with it in their path: ${listSome(named, 5)}`] : [];

  if (matches.length === 0) {
    const hint = 'The search is for exact text, case included, and takes no patterns.';
    return { text: [`No line holds "${text}". ${hint}`, ...byName].join('\n'), result: '0 lines' };
  }

  const heading = `"${text}" is on ${isComplete ? '' : 'at least '}${count(matches.length, 'line')}:`;
  const rows = mostUsefulFirst(matches, text).map((match) => rowFor(match, text));
  const room = Math.min(context.room, LONGEST_ANSWER);
  const shown = leading(rows, room - [heading, ...byName].join('\n').length - NOTE);
  const isCut = shown.length < matches.length || !isComplete;
  const note = isCut ? ['Not all are shown. Search for a longer text, or in one file.'] : [];
  const result = count(matches.length, 'line');
  return { text: [heading, ...shown, ...note, ...byName].join('\n'), result };
}

/** It searches the redacted text again, so that no answer confirms a guess at a secret. */
async function matchesIn(path: string, wanted: string, files: PatchedFiles): Promise<Match[]> {
  const file = await files.read(path);
  if ('exclusion' in file) return [];
  return file.lines.flatMap((text, index) =>
    text.includes(wanted) ? [{ path, line: index + 1, text }] : [],
  );
}

/** Definitions, then source, tests, and all else, with only a few lines from any one file. */
function mostUsefulFirst(matches: readonly Match[], wanted: string): Match[] {
  const tierOf = ({ path, text }: Match): number => {
    if (isBuiltOrBorrowed(path)) return 4;
    if (!isCodePath(path)) return 3;
    if (isTestPath(path)) return 2;
    return DEFINES.test(text.slice(0, text.indexOf(wanted)).slice(-100)) ? 0 : 1;
  };
  const isOneFile = matches.every(({ path }) => path === matches[0]?.path);
  const taken = new Map<string, number>();
  return matches
    .map((match) => ({ match, tier: tierOf(match) }))
    .sort((a, b) => a.tier - b.tier)
    .map(({ match }) => match)
    .filter(({ path }) => {
      const before = taken.get(path) ?? 0;
      taken.set(path, before + 1);
      return isOneFile || before < MOST_LINES_A_FILE;
    });
}

function rowFor({ path, line, text }: Match, wanted: string): string {
  const code = text.trim();
  const isLong = code.length > MOST_CHARACTERS_A_LINE;
  const start = isLong ? Math.max(0, code.indexOf(wanted) - MOST_CHARACTERS_A_LINE / 2) : 0;
  const end = start + MOST_CHARACTERS_A_LINE;
  return `${path}:${line}: ${start > 0 ? '…' : ''}${code.slice(start, end)}${end < code.length ? '…' : ''}`;
}
