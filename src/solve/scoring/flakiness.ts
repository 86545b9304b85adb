/** A test is flaky only if it gives two results without any patch. */
import { statusesIn } from '../../testing/comparison';
import type { TestResult, TestRun } from '../../testing/test-run';

/** Runs one fixed tree: the whole suite, or at least the given tests. */
export type Rerun = (only?: readonly TestResult[]) => Promise<TestRun>;

const RERUNS = 2;
/** For a test that comes and goes with a patch. They catch one in four 90 times in 100. */
const FURTHER_RERUNS = 6;

/**
 * Which of the tests that surprised in a run with a patch are flaky without it. One that passes when
 * the patch is run again may have failed by chance, so it gets many more chances to fail unpatched.
 */
export async function flakyAmong(
  tests: readonly TestResult[],
  { unpatched, patched }: { readonly unpatched: Rerun; readonly patched: Rerun },
): Promise<string[]> {
  const flaky = await changingAlone(tests, { rerun: unpatched, times: RERUNS });
  const others = tests.filter((test) => !flaky.includes(test) && test.status === 'passed');

  if (others.length > 0) {
    const statuses = statusesIn(await patched());
    const passing = others.filter(({ id }) => statuses.get(id) === 'passed');
    flaky.push(...(await changingAlone(passing, { rerun: unpatched, times: FURTHER_RERUNS })));
    const left = passing.filter((test) => !flaky.includes(test));
    flaky.push(...(await changingInWholeRuns(left, unpatched)));
  }
  return flaky.map(({ id }) => id);
}

/** A test that always differs when run alone may only depend on its neighbours, which is steady. */
async function changingAlone(
  tests: readonly TestResult[],
  { rerun, times }: { readonly rerun: Rerun; readonly times: number },
): Promise<TestResult[]> {
  const runs: Map<string, TestResult['status']>[] = [];
  const wavers = ({ id }: TestResult): boolean => new Set(runs.map((run) => run.get(id))).size > 1;
  while (runs.length < times && !tests.every(wavers)) runs.push(statusesIn(await rerun(tests)));

  const differing = tests.filter((test) => !wavers(test) && differs(test, runs[0]));
  return [...tests.filter(wavers), ...(await changingInWholeRuns(differing, rerun))];
}

/** The tests whose baseline result the whole suite does not repeat. */
export async function changingInWholeRuns(
  tests: readonly TestResult[],
  rerun: Rerun,
): Promise<TestResult[]> {
  let steady = tests;
  for (let runs = 0; runs < RERUNS && steady.length > 0; runs++) {
    const statuses = statusesIn(await rerun());
    steady = steady.filter((test) => !differs(test, statuses));
  }
  return tests.filter((test) => !steady.includes(test));
}

function differs(test: TestResult, statuses?: ReadonlyMap<string, TestResult['status']>): boolean {
  // A unit that loads has no result of its own.
  const status = statuses?.get(test.id) ?? (test.kind === 'test' ? test.status : 'passed');
  return status !== test.status;
}
