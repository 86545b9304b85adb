import { blockAt, holds, openersAbove, type Range } from '../code/lines';
import type { Mention } from '../code/mentions';
import { codeNamesIn } from '../code/names';
import type { SourceFile } from '../code/source-file';
import type { TestResult } from './test-run';

/** Where a target is written. */
export interface FailingTest extends Range {
  readonly file: SourceFile;
  /** The lines that matter most: where it failed, and its row in a table of cases. */
  readonly anchors: readonly number[];
}

const TEST_CALL = /^\s*(?:await )?(?:\w+\.)?(?:it|test|specify|scenario)\b[.( ]/;
const MOST_PLACES = 3;

/** The parts of a test's name, outermost first: its groups, its title, its case. */
export function titlesOf({ name }: TestResult): string[] {
  return name.split(/ > |::| › /).filter((title) => title.trim() !== '');
}

/** The function that a test is named for, in languages where a test is one. */
export function functionNamesOf(target: TestResult): string[] {
  return titlesOf(target).flatMap(
    (title) => /^(?:\w+\.)*(\w+)(?:$|[/[(]| \()/.exec(title)?.[1] ?? [],
  );
}

/** Finds a target by its function, else its title, else its frames. Failing that, it is the file. */
export function locate(
  target: TestResult,
  file: SourceFile,
  frames: readonly Mention[],
): FailingTest[] {
  const failedAt = frames.flatMap(({ path, line }) =>
    path === file.path && line && line <= file.lines.length ? [line] : [],
  );
  const named =
    target.kind === 'test' && (byFunction(target, file) ?? byTitle(target, file, failedAt));
  const lines = target.kind === 'test' ? failedAt : [...failedAt, ...usesOfMissing(target, file)];
  const ranges = named ? [named] : lines.flatMap((line) => testAround(file, line) ?? []);
  if (ranges.length === 0) ranges.push({ from: 1, to: file.lines.length });

  const anchors = [...lines, ...caseRows(target, file)];
  return ranges.slice(0, MOST_PLACES).map((range) => ({
    ...range,
    file,
    anchors: anchors.filter((line) => holds(range, line)),
  }));
}

function byFunction(target: TestResult, { definitions }: SourceFile): Range | undefined {
  const names = functionNamesOf(target);
  const named = definitions.filter(({ kind, name }) => kind === 'function' && names.includes(name));
  const found = named.find(({ parent }) => parent && target.name.includes(parent)) ?? named[0];
  return found && { from: found.startLine, to: found.endLine };
}

/** The innermost title that is written out. A generated one leaves its group, table and all. */
function byTitle(
  target: TestResult,
  { lines }: SourceFile,
  failedAt: readonly number[],
): Range | undefined {
  let found: Range | undefined;
  for (const title of titlesOf(target)) {
    const quoted = ['"', "'", '`'].map((quote) => quote + title + quote);
    const blocks = lines.flatMap((text, index) => {
      const isInside = !found || (holds(found, index + 1) && index + 1 > found.from);
      const isTitle = isInside && quoted.some((literal) => text.includes(literal));
      return isTitle && /(\{|\bdo)\s*$|=>/.test(text) ? [blockAt(lines, index + 1)] : [];
    });
    const failing = blocks.find((block) => failedAt.some((line) => holds(block, line)));
    found = failing ?? blocks[0] ?? found;
  }
  return found;
}

function testAround(file: SourceFile, line: number): Range | undefined {
  const openers = [line, ...openersAbove(file.lines, line)];
  const call = openers.find((opener) => TEST_CALL.test(file.lines[opener - 1] ?? ''));
  if (call) return blockAt(file.lines, call);

  const piece = file.pieces.find((candidate) => holds(candidate, line));
  if (piece?.isImports) return undefined;
  return piece?.name
    ? { from: piece.from, to: piece.to }
    : blockAt(file.lines, openers.at(-1) ?? line);
}

/** A file that cannot load fails on its imports; its tests are those that use what is missing. */
function usesOfMissing({ failure = '' }: TestResult, { lines }: SourceFile): number[] {
  const names = codeNamesIn(failure)
    .map((name) => lines.flatMap((text, index) => (text.includes(name) ? [index + 1] : [])))
    .filter((uses) => uses.length > 1)
    .sort((a, b) => a.length - b.length);
  return names[0] ?? [];
}

/** The lines that hold the literals in the name of a generated case. */
function caseRows(target: TestResult, { lines }: SourceFile): number[] {
  const title = titlesOf(target).at(-1) ?? '';
  const literals = title.split(/[\s"'[\]]+/).filter((literal) => literal.length > 3);
  const rows = literals
    .map((literal) => lines.flatMap((text, index) => (text.includes(literal) ? [index + 1] : [])))
    .filter((found) => found.length <= 2);
  return rows.flat().slice(0, MOST_PLACES);
}
