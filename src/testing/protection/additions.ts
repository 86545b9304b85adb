/** Tells adding to a test file from changing what its tests prove. */
import { identifiersIn } from '../../base/text/identifiers';
import { align } from '../../code/edits/lines';
import { languageOf } from '../../code/edits/tokens';
import { isBlank, openersAbove } from '../../code/lines';

interface Hunk {
  readonly removed: string[];
  readonly added: string[];
  /** It begins inside an import of several lines. */
  readonly isInImport: boolean;
}

const IMPORT = /^\s*(?:import\b|from \S+ import\b|use |\} from |(?:const|let|var) .*\brequire\()/;
const OPENS_NAMES = /^\s*(?:const|let|var) \{\s*$/;
const LIST_OF_NAMES = /^[\w\s,]*,[\w\s,]*$/;
const WAY_OUT = /(?:^|[:;{)])\s*(?:return|continue|break)\b/;
const FUNCTION = /\b(?:def|fn|func|function)\b|=>|->|^\s*(?!if|for|while|switch)\w.*\)[\w ,]*\{$/;
const LOOP = /^\s*(?:for|while|loop|switch)\b/;
const STRING_OR_COMMENT = /\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|(?:\/\/|# ).*/g;

/** Every old line is still there, and still runs. An import may gain names. */
export function onlyAdds(path: string, texts: { before: string; after: string }): boolean {
  const lines = texts.after.split(/\r?\n/);
  const old = texts.before.split(/\r?\n/);
  const steps = align(old, lines);

  const hunks: Hunk[] = [];
  let oldLine = 1;
  steps.forEach(({ kind, text }, index) => {
    if (kind !== 'kept' && (index === 0 || steps[index - 1]?.kind === 'kept')) {
      hunks.push({ removed: [], added: [], isInImport: isInImport(old, oldLine) });
    }
    if (kind !== 'kept') hunks.at(-1)?.[kind].push(text);
    if (kind !== 'added') oldLine++;
  });
  if (!hunks.every(losesNothing)) return false;
  if (!languageOf(path)) return true;

  const present = steps.filter(({ kind }) => kind !== 'removed');
  const added = new Set(present.flatMap(({ kind }, index) => (kind === 'added' ? index + 1 : [])));
  const harmsOldLines = (line: number): boolean =>
    leavesOldCode(line, { lines, added }) || hidesOldFunction(line, { lines, added });
  return hunks.every(closesWhatItOpens) && ![...added].some(harmsOldLines);
}

function isInImport(lines: readonly string[], line: number): boolean {
  const [opener = line] = openersAbove(lines, line);
  return IMPORT.test(lines[opener - 1] ?? '') || OPENS_NAMES.test(lines[opener - 1] ?? '');
}

/** Outside an import, a list of names and numbers may be what a test expects. */
function losesNothing({ removed, added, isInImport }: Hunk): boolean {
  const bare = (line: string): string => line.trimEnd().replace(/,$/, '');
  const names = identifiersIn(added.join('\n'));
  const keepsItsNames = (line: string): boolean =>
    (IMPORT.test(line) || (isInImport && LIST_OF_NAMES.test(line))) &&
    [...identifiersIn(line)].every((name) => names.has(name));

  return removed.every(
    (line) => isBlank(line) || added.map(bare).includes(bare(line)) || keepsItsNames(line),
  );
}

/** Otherwise it puts old lines in a comment, a string or a block such as `if (false) {`. */
function closesWhatItOpens({ removed, added }: Hunk): boolean {
  const balanceOf = (lines: readonly string[]): string => {
    const code = lines.map((line) => line.replace(STRING_OR_COMMENT, '')).join('\n');
    const times = (mark: string, text = code): number => text.split(mark).length - 1;
    const quotes = ['"', "'"].map((mark) => times(mark.repeat(3), lines.join('\n')) % 2);
    return [times('{') - times('}'), times('/*') - times('*/'), times('`') % 2, ...quotes].join();
  };
  return balanceOf(added) === balanceOf(removed);
}

interface Edited {
  readonly lines: readonly string[];
  /** The numbers of the lines that are new. */
  readonly added: ReadonlySet<number>;
}

function leavesOldCode(line: number, { lines, added }: Edited): boolean {
  const code = (number: number): string => (lines[number - 1] ?? '').replace(STRING_OR_COMMENT, '');
  if (!WAY_OUT.test(code(line))) return false;

  const isReturn = /\breturn\b/.test(code(line));
  const isLeft = (text: string): boolean => FUNCTION.test(text) || (!isReturn && LOOP.test(text));
  const left = [line, ...openersAbove(lines, line)].find((opener) => isLeft(code(opener)));
  return left === undefined || !added.has(left);
}

/** In Python, a second definition silently replaces the first. */
function hidesOldFunction(line: number, { lines, added }: Edited): boolean {
  const headOf = (text = ''): string | undefined =>
    /^\s*(?:async )?(?:def|class) \w+/.exec(text)?.[0];
  const head = headOf(lines[line - 1]);
  if (head === undefined) return false;

  const [scope] = openersAbove(lines, line);
  return lines.some(
    (text, index) =>
      headOf(text) === head && !added.has(index + 1) && openersAbove(lines, index + 1)[0] === scope,
  );
}
