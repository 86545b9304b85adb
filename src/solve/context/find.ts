import { isBuiltOrBorrowed, isCodePath, isTestPath } from '../../base/source-kinds';
import { count, listSome } from '../../base/text/text';
import type { Match } from '../../workspace/snapshot/search';
import type { PatchedFiles } from './patched-files';
import { leading } from './read';

const MOST_FILES = 200;
const MOST_LINES_A_FILE = 8;
const MOST_CHARACTERS_A_LINE = 160;
/** Characters set aside for the closing note. */
const NOTE = 90;

const DEFINES =
  /\b(def|class|function|func|fn|interface|type|struct|enum|trait|const)\s+(\([^()]*\)\s*)?$/;

export async function answerFind(text: string, files: PatchedFiles, room: number): Promise<string> {
  if (!text.trim() || /[\n\0]/.test(text)) return 'FIND takes one line of text to look for.';

  const { paths, isComplete } = await files.mayHold(text, MOST_FILES);
  const matches = (await Promise.all(paths.map((path) => matchesIn(path, text, files)))).flat();
  const named = files.paths.filter((path) => path.toLowerCase().includes(text.toLowerCase()));
  const byName = named.length > 0 ? [`Files with it in their path: ${listSome(named, 5)}`] : [];

  if (matches.length === 0) {
    const hint = 'FIND matches exact text, case included, and takes no patterns.';
    return [`No line holds "${text}". ${hint}`, ...byName].join('\n');
  }

  const heading = `"${text}" is on ${isComplete ? '' : 'at least '}${count(matches.length, 'line')}:`;
  const rows = mostUsefulFirst(matches, text).map((match) => rowFor(match, text));
  const shown = leading(rows, room - [heading, ...byName].join('\n').length - NOTE);
  const isCut = shown.length < matches.length || !isComplete;
  const note = isCut ? ['Not all are shown. FIND a longer text, or READ one of these files.'] : [];
  return [heading, ...shown, ...note, ...byName].join('\n');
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
  const taken = new Map<string, number>();
  return matches
    .map((match) => ({ match, tier: tierOf(match) }))
    .sort((a, b) => a.tier - b.tier)
    .map(({ match }) => match)
    .filter(({ path }) => {
      const before = taken.get(path) ?? 0;
      taken.set(path, before + 1);
      return before < MOST_LINES_A_FILE;
    });
}

function rowFor({ path, line, text }: Match, wanted: string): string {
  const code = text.trim();
  const isLong = code.length > MOST_CHARACTERS_A_LINE;
  const start = isLong ? Math.max(0, code.indexOf(wanted) - MOST_CHARACTERS_A_LINE / 2) : 0;
  const end = start + MOST_CHARACTERS_A_LINE;
  return `${path}:${line}: ${start > 0 ? '…' : ''}${code.slice(start, end)}${end < code.length ? '…' : ''}`;
}
