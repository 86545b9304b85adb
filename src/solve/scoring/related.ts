/** The tests that a patch is likeliest to break. A wrong guess costs time, and never a verdict. */
import { posix } from 'node:path';
import { groupBy } from '../../base/collections';
import type { Patch } from '../../base/patch';
import { moduleOf, stemOf, testedStemOf } from '../../code/paths';
import { isInFile, statusesIn } from '../../testing/comparison';
import type { TestResult, TestRun } from '../../testing/test-run';
import type { Rerun } from './flakiness';
import type { Testbed } from './testbed';

/** With more of the suite than this, a right patch would lose more time than a wrong one saves. */
const LARGEST_SHARE = 0.25;
const MOST_FILES = 40;

/** `brokenBefore` holds the ids of the tests that other patches have broken. */
export async function testsRelatedTo(
  patch: Patch,
  { snapshot, baseline }: Pick<Testbed, 'snapshot' | 'baseline'>,
  brokenBefore: ReadonlySet<string>,
): Promise<TestResult[]> {
  const passing = baseline.run.results.filter(
    ({ kind, status }) => kind === 'test' && status === 'passed',
  );
  const byFile = groupBy(passing, ({ file, unit }) => file ?? unit);
  const paths = patch.map(({ path }) => path);
  const mentions = await snapshot.search(
    paths.map((path) => posix.basename(moduleOf(path))),
    { limit: 1000, perFile: 1, wholeWord: true, skip: (path) => !byFile.has(path) },
  );

  const closestFirst: ((file: string, tests: readonly TestResult[]) => boolean)[] = [
    (_, tests) => tests.some(({ id }) => brokenBefore.has(id)),
    (_, tests) => paths.some((path) => tests.some((test) => isInFile(test, path))),
    (file) => paths.some((path) => testedStemOf(file) === stemOf(path)),
    (file) => mentions.some(({ path }) => path === file),
  ];
  const ranked = closestFirst.flatMap((isClose) =>
    [...byFile].filter(([file, tests]) => isClose(file, tests)).map(([, tests]) => tests),
  );

  const related: TestResult[] = [];
  for (const tests of [...new Set(ranked)].slice(0, MOST_FILES)) {
    if (related.length + tests.length <= LARGEST_SHARE * passing.length) related.push(...tests);
  }
  return related;
}

/**
 * Runs the tests with the patch. To count as broken, one must fail twice with it and pass twice
 * without, in the same company. Whatever is less clear is left to the whole suite.
 */
export async function harmAmong(
  related: readonly TestResult[],
  options: Record<'patched' | 'unpatched', Rerun> & {
    readonly flaky: ReadonlySet<string>;
    readonly before: readonly TestResult[];
  },
): Promise<{ run: TestRun; broken: string[] } | undefined> {
  const { patched, unpatched, flaky, before } = options;
  const run = await patched(related);
  const known = new Map(before.map(({ id, status }) => [id, status]));
  const isNew = ({ id, kind }: TestResult): boolean =>
    !flaky.has(id) && (known.get(id) === 'passed' || (kind === 'load' && !known.has(id)));
  let failing = run.results.filter((result) => result.status === 'failed' && isNew(result));

  for (const rerun of [unpatched, patched, unpatched]) {
    if (failing.length === 0) return undefined;
    const statuses = statusesIn(await rerun(related));
    const expected = rerun === patched ? 'failed' : 'passed';
    // A unit that loads has no result of its own.
    failing = failing.filter(
      ({ id, kind }) => (statuses.get(id) ?? (kind === 'load' && 'passed')) === expected,
    );
  }
  return failing.length > 0 ? { run, broken: failing.map(({ id }) => id) } : undefined;
}
