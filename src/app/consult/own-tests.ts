/** The tests as the agent left them. They can count against a change, and never for it. */
import type { Patch } from '../../base/patch';
import { flakyAmong, type Rerun } from '../../solve/scoring/flakiness';
import type { Judgement } from '../../solve/scoring/judge';
import type { Testbed } from '../../solve/scoring/testbed';
import { brokenIn, isInUnit, statusesIn, UNFINISHED } from '../../testing/comparison';
import type { TestResult, TestStatus } from '../../testing/test-run';

/** A test that the base lacks. It can fail a change, but earns nothing. */
export interface AddedTest {
  readonly id: string;
  readonly status: TestStatus;
  /** On the base's code. `null` unless it passes now, and could be tried there. */
  readonly failsWithoutChange: boolean | null;
}

export interface OwnTests {
  readonly added: readonly AddedTest[];
  /** They fail only as the agent wrote them. */
  readonly failing: readonly string[];
  readonly failures: readonly TestResult[];
  /** They pass in the base's version, and are now deleted or skipped. */
  readonly dropped: readonly string[];
  /** They fail in the base's version, and are now passing, deleted or skipped. */
  readonly silenced: readonly string[];
}

export const NO_OWN_TESTS: OwnTests = {
  added: [],
  failing: [],
  failures: [],
  dropped: [],
  silenced: [],
};

interface Options {
  readonly testbed: Testbed;
  /** The whole change, and the part of it that was judged. */
  readonly whole: Patch;
  readonly judged: Patch;
  readonly judgement: Judgement;
  readonly flaky: ReadonlySet<string>;
  readonly signal: AbortSignal;
}

export async function tryOwnTests(options: Options): Promise<OwnTests> {
  const { testbed, whole, judgement, flaky, signal } = options;
  const unpatched: Rerun = (only) => testbed.suite.run({ patch: [], only, signal });
  const patched: Rerun = (only) => testbed.suite.run({ patch: whole, only, signal });
  const run = await patched();
  const statusOf = statusesIn(run);

  const expected = resultsUnderBaseTests(testbed, judgement);
  const known = new Set(expected.map(({ id }) => id));
  const worse = brokenIn(run, expected).filter(
    (id) => !flaky.has(id) && !judgement.outcome.broken.includes(id),
  );
  const failed = worse.filter((id) => id === UNFINISHED || statusOf.get(id) === 'failed');

  // An old test that fails only here may simply be flaky.
  const old = testbed.baseline.run.results.filter(({ id }) => failed.includes(id));
  const unsteady = await flakyAmong(old, { unpatched, patched });
  const failing = failed.filter((id) => !unsteady.includes(id));

  const added = run.results.filter(({ id, kind }) => kind === 'test' && !known.has(id));
  const isComplete = run.end === 'complete';
  const unloaded = run.results.filter(({ kind }) => kind === 'load');
  const isGone = (test: TestResult): boolean =>
    isComplete &&
    statusOf.get(test.id) !== 'failed' &&
    !unloaded.some(({ unit }) => isInUnit(test, unit));
  return {
    added: await withoutTheChange(added, options),
    failing,
    failures: run.results.filter(({ id }) => failing.includes(id)),
    dropped: expected.filter((test) => worse.includes(test.id) && isGone(test)).map(({ id }) => id),
    silenced: judgement.failures.filter(isGone).map(({ id }) => id),
  };
}

/** The judge may have run only the targets, so the baseline stands in for the rest. */
function resultsUnderBaseTests({ baseline }: Testbed, { run, outcome }: Judgement): TestResult[] {
  const unfixed = baseline.run.results.filter(({ id }) => !outcome.fixed.includes(id));
  return [...new Map([...unfixed, ...run.results].map((test) => [test.id, test])).values()];
}

/** A test that passes on the base's code too says nothing of the change. */
async function withoutTheChange(
  added: readonly TestResult[],
  { testbed, whole, judged, signal }: Options,
): Promise<AddedTest[]> {
  const only = added.filter(({ status }) => status === 'passed');
  const patch = whole.filter(({ path }) => !judged.some((change) => change.path === path));
  const canTry = only.length > 0 && judged.length > 0 && patch.length > 0;
  const { results } = canTry ? await testbed.suite.run({ patch, only, signal }) : { results: [] };

  const resultOf = (test: TestResult): TestResult | undefined =>
    results.find(({ id }) => id === test.id) ??
    results.find(({ kind, unit }) => kind === 'load' && isInUnit(test, unit));
  return added.map((test) => {
    const before = test.status === 'passed' ? resultOf(test) : undefined;
    const failsWithoutChange = before ? before.status === 'failed' : null;
    return { id: test.id, status: test.status, failsWithoutChange };
  });
}
