import { brokenIn, statusesIn } from '../../core/comparison';
import type { TestResult, TestRun } from '../../core/test-run';

/** Runs one fixed tree: the whole suite, or at least the given tests. */
export type Rerun = (only?: readonly TestResult[]) => Promise<TestRun>;

const RERUNS = 2;

/**
 * The tests that, with no patch at all, do not always give the result they gave at baseline. A test
 * that differs only when run alone depends on its neighbours, which is steady.
 */
export async function flakyAmong(tests: readonly TestResult[], rerun: Rerun): Promise<string[]> {
  if (tests.length === 0) return [];
  const alone = [statusesIn(await rerun(tests)), statusesIn(await rerun(tests))];
  const wavering = tests.filter(({ id }) => alone[0]?.get(id) !== alone[1]?.get(id));
  const differing = tests.filter((test) => !wavering.includes(test) && differs(test, alone[0]));
  return [...wavering, ...(await changingInWholeRuns(differing, rerun))].map(({ id }) => id);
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

/**
 * The broken tests that pass in every rerun of the same patch. It takes the whole suite, since a
 * patch can break a test through state that other tests leave.
 */
export async function recovering(
  broken: readonly string[],
  { baseline, rerun }: { readonly baseline: readonly TestResult[]; readonly rerun: Rerun },
): Promise<string[]> {
  const known = new Set([...broken, ...baseline.map(({ id }) => id)]);
  let hopeful = [...broken];
  for (let runs = 0; runs < RERUNS && hopeful.length > 0; runs++) {
    const again = await rerun();
    const stillBroken = new Set(brokenIn(again, baseline));
    // A test whose name changes in each run fails under a new one.
    const failsAnew = [...stillBroken].some((id) => !known.has(id));
    hopeful =
      again.end === 'complete' && !failsAnew ? hopeful.filter((id) => !stillBroken.has(id)) : [];
  }
  return hopeful;
}

/** The passing tests that a run lacks, in units where it has others: their names may hold a random value. */
export function renamedIn(run: TestRun, baseline: readonly TestResult[]): TestResult[] {
  if (run.end !== 'complete') return [];
  const [known, statuses] = [new Set(baseline.map(({ id }) => id)), statusesIn(run)];
  const units = new Set(
    run.results.filter(({ id, kind }) => kind === 'test' && !known.has(id)).map(({ unit }) => unit),
  );
  return baseline.filter(
    ({ id, unit, status }) => status === 'passed' && !statuses.has(id) && units.has(unit),
  );
}

function differs(test: TestResult, statuses?: ReadonlyMap<string, TestResult['status']>): boolean {
  // A unit that loads has no result of its own.
  const status = statuses?.get(test.id) ?? (test.kind === 'test' ? test.status : 'passed');
  return status !== test.status;
}
