/** Where this repository tests the code that a task is about. */
import { tally } from '../../base/collections';
import { isTestPath } from '../../base/source-kinds';
import { identifiersIn } from '../../base/text/identifiers';
import { textOf, type Range } from '../../code/lines';
import { codeNamesIn } from '../../code/names';
import { familyOf, nearestFirst, stemOf, testedStemOf } from '../../code/paths';
import type { SourceFile } from '../../code/source-file';
import type { Syntax } from '../../code/syntax/syntax';
import { isInFile } from '../../testing/comparison';
import { locate } from '../../testing/locate-test';
import type { TestResult } from '../../testing/test-run';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { TaskStatement } from './context';
import { createReader } from './reader';

export interface WrittenTest extends Range {
  readonly file: SourceFile;
}

const MOST_FILES = 3;
const MOST_FUNCTIONS = 2;
const MOST_LOCATED = 300;

/** Of each of the likeliest test files, the test that a new one would best follow. */
export async function relatedTests(
  { task, context }: TaskStatement,
  options: {
    readonly snapshot: Snapshot;
    readonly syntax: Syntax;
    readonly baseline: readonly TestResult[];
  },
): Promise<WrittenTest[]> {
  const { snapshot, syntax, baseline } = options;
  const reader = createReader(snapshot, syntax, []);
  const source = context.files.find(({ role }) => role === 'source')?.path ?? '';
  const likely = context.likelyFunctions.slice(0, MOST_FUNCTIONS);
  const names = [...new Set([...codeNamesIn(task), ...likely.map((one) => one.definition.name)])];

  const found: WrittenTest[] = [];
  for (const path of await rankedTestFiles(snapshot, { source, names })) {
    const results = baseline.filter((result) => result.kind === 'test' && isInFile(result, path));
    const file = results.length > 0 ? await reader.open(path) : undefined;
    const test = file && closestTest(file, { results, names });
    if (test && found.push(test) === MOST_FILES) break;
  }
  return found;
}

/** A file that is named after the source comes first, then those that use the names most. */
async function rankedTestFiles(
  snapshot: Snapshot,
  { source, names }: { readonly source: string; readonly names: readonly string[] },
): Promise<string[]> {
  const skip = (path: string): boolean => !isTestPath(path);
  const matches = await snapshot.search(names, { limit: 2000, perFile: 20, wholeWord: true, skip });
  const uses = tally(matches.map(({ path }) => path));
  const isNamesake = (path: string): number => Number(testedStemOf(path) === stemOf(source));

  const paths = snapshot.files.filter(
    (path) => isTestPath(path) && (!source || familyOf(path) === familyOf(source)),
  );
  return nearestFirst(paths, source).sort(
    (a, b) => isNamesake(b) - isNamesake(a) || (uses.get(b) ?? 0) - (uses.get(a) ?? 0),
  );
}

/** The last of those that use most of the names. */
function closestTest(
  file: SourceFile,
  { results, names }: { results: readonly TestResult[]; names: readonly string[] },
): WrittenTest | undefined {
  const closeness = (test: Range): number =>
    [...identifiersIn(textOf(file.lines, test))].filter((name) => names.includes(name)).length;
  return results
    .slice(-MOST_LOCATED)
    .flatMap((result) => locate(result, file, []))
    .filter(({ from, to }) => from > 1 || to < file.lines.length)
    .sort((a, b) => closeness(a) - closeness(b) || a.from - b.from)
    .at(-1);
}
