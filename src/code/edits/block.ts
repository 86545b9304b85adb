import { redactSecrets } from '../../base/secrets/secrets';
import { listSome, startOf } from '../../base/text/text';
import { isBlank } from '../lines';
import { DIVIDER, Refusal, type BlockEdit, type Splice } from './edit';
import { reindent, unitsOf, type Anchor } from './indentation';
import { align, indentOf, trimBlankLines } from './lines';
import { closestMatch, exactMatches, fragmentMatches, tolerantMatches, type Range } from './locate';
import { restoreSecrets } from './redactions';
import { languageOf } from './tokens';

const MOST_DIVIDERS = 50;
const MOST_LINES_QUOTED = 20;
const LONGEST_LINE_QUOTED = 200;

/** Where a block goes in a file, and what it becomes there. */
export function placeBlock(file: readonly string[], edit: BlockEdit): Splice {
  const [search, replace] = [restoreSecrets(file, edit.search), restoreSecrets(file, edit.replace)];
  const block = withRealDivider(file, { ...edit, search, replace });
  refuseStrayDivider(block);

  const exact = onlyOne(exactMatches(file, block.search), block);
  if (exact) return { ...exact, lines: block.replace };

  const tolerant = onlyOne(tolerantMatches(file, block.search), block);
  if (tolerant) return adapt(file, block, tolerant);

  const withinLine = placeFragment(file, block);
  if (withinLine) return withinLine;
  throw new Refusal(describeMiss(redactSecrets(file.join('\n')).split('\n'), edit));
}

/** A heading's underline looks like a divider. The real one ends the longest search that matches. */
function withRealDivider(file: readonly string[], block: BlockEdit): BlockEdit {
  let reading = block;

  for (let tried = 0; tried < MOST_DIVIDERS; tried++) {
    const next = reading.replace.findIndex((line) => DIVIDER.test(line));
    if (next < 0 || block.line !== undefined) return reading;

    const withUnderline = [...reading.search, '======='];
    if (tolerantMatches(file, withUnderline).length === 0) return reading;
    reading = {
      ...block,
      search: [...withUnderline, ...reading.replace.slice(0, next)],
      replace: reading.replace.slice(next + 1),
    };
  }
  throw new Refusal('The block holds too many "=======" lines. Send smaller blocks.');
}

/** In source code a line of equals signs can only underline a title, in a comment or a string. */
function refuseStrayDivider({ path, replace, line }: BlockEdit): void {
  if (line !== undefined || !languageOf(path ?? '')) return;
  const isStray = (text: string, index: number): boolean =>
    DIVIDER.test(text) && !/^[A-Z][\w ]*$/.test(replace[index - 1]?.trim() ?? '');
  if (replace.some(isStray)) throw new Refusal('The block has more than one "=======" line.');
}

function onlyOne<Match extends Range>(matches: Match[], block: BlockEdit): Match | undefined {
  if (matches.length <= 1) return matches[0];

  const named = matches.find(({ start }) => start + 1 === block.line);
  if (named) return named;

  const lines = matches.map(({ start }) => String(start + 1));
  throw new Refusal(
    `The text to replace occurs ${matches.length} times, at lines ${listSome(lines, 10)}. ` +
      'Include enough of the lines around it to single one out.',
  );
}

/** Keeps the file's version of each line that the block only repeats, and re-indents the others. */
function adapt(file: readonly string[], { search, replace }: BlockEdit, match: Range): Splice {
  const indent = indenterFor(file, { search, replace }, match);
  const isBlankAt = (index: number): boolean => isBlank(file[index] ?? 'outside');

  let start = match.start;
  while (isBlank(search[match.start - start] ?? 'outside') && isBlankAt(start - 1)) start--;

  const lines: string[] = [];
  let next = start;
  let wasRemoved = false;

  for (const { kind, text } of align(search, replace)) {
    if (kind === 'added') {
      lines.push(indent(text));
      continue;
    }
    if (isBlank(text) && !isBlankAt(next)) continue;

    // Blank lines that the search left out stay, unless the code on both sides of them goes.
    for (; !isBlank(text) && isBlankAt(next); next++) {
      if (kind === 'kept' || !wasRemoved) lines.push(file[next] ?? '');
    }
    if (kind === 'kept') lines.push(file[next] ?? '');
    wasRemoved = kind === 'removed';
    next++;
  }
  return { start, end: next, lines };
}

function indenterFor(
  file: readonly string[],
  { search, replace }: Pick<BlockEdit, 'search' | 'replace'>,
  match: Range,
): (line: string) => string {
  const indents = (lines: readonly string[]): string[] =>
    lines.filter((line) => !isBlank(line)).map(indentOf);
  const found = indents(file.slice(match.start, match.end));
  const anchors = indents(search).map((reply, index) => ({ reply, file: found[index] ?? '' }));
  const first: Anchor = anchors[0] ?? { reply: '', file: '' };

  const isAlreadyRight = anchors.every(({ reply, file }) => reply === file);
  const onlySearchIsOff = first.reply !== first.file && indents(replace)[0] === first.file;
  const repeatsSearch = align(search, replace).some(
    ({ kind, text }) => kind === 'kept' && !isBlank(text),
  );
  if (isAlreadyRight || (onlySearchIsOff && !repeatsSearch)) return (line) => line;

  const known = new Map(anchors.map((anchor) => [anchor.reply, anchor]));
  if (anchors.some(({ reply, file }) => known.get(reply)?.file !== file)) {
    throw new Refusal(
      `The text to replace is at line ${match.start + 1}, but nested differently, so the depth of ` +
        'the new lines would be a guess. Copy the indentation exactly.',
    );
  }

  const units = unitsOf([...replace, ...search], file);
  const last = anchors.at(-1) ?? first;
  return (line) => reindent(line, known.get(indentOf(line)) ?? last, units);
}

function placeFragment(file: readonly string[], block: BlockEdit): Splice | undefined {
  const [search, replace] = [trimBlankLines(block.search), trimBlankLines(block.replace)];
  if (search.length !== 1 || replace.length > 1) return undefined;

  const fragment = search.join('').trim();
  const matches = fragmentMatches(file, fragment).map(({ line, column }) => ({
    start: line,
    end: line + 1,
    column,
  }));
  const match = onlyOne(matches, { ...block, line: undefined });
  if (!match) return undefined;

  const line = file[match.start] ?? '';
  const [head, tail] = [line.slice(0, match.column), line.slice(match.column + fragment.length)];
  const replacement = replace.join('').trim();

  // A block that was applied before would otherwise be applied within its own result.
  if (replacement.includes(fragment) && line.includes(replacement)) return undefined;
  return { start: match.start, end: match.end, lines: [head + replacement + tail] };
}

function describeMiss(file: readonly string[], { search, replace }: BlockEdit): string {
  const miss = `The text to replace, which begins ${JSON.stringify(
    startOf(trimBlankLines(search)[0]?.trim() ?? '', LONGEST_LINE_QUOTED),
  )}, is not in the file.`;
  const done = tolerantMatches(file, replace);
  const hint = done.length === 1 ? ' Its replacement is there already.' : '';

  const closest = closestMatch(file, search);
  if (!closest) return `${miss}${hint} Read the file, and copy its lines exactly.`;

  const start = Math.max(0, closest.start - 1);
  const quoted = file
    .slice(start, Math.min(closest.end + 2, start + MOST_LINES_QUOTED))
    .map((line) => startOf(line, LONGEST_LINE_QUOTED));
  const place = `lines ${start + 1} to ${start + quoted.length}`;
  return `${miss}${hint} Copy its lines exactly. The closest are ${place}:\n${quoted.join('\n')}`;
}
