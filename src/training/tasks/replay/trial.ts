import { groupBy } from '../../../base/collections';
import type { Patch } from '../../../base/patch';
import { endOf } from '../../../base/text/text';
import { failureMessage } from '../../../testing/failures';
import type { TestResult, TestRun } from '../../../testing/test-run';
import type { TestedTree } from '../tested-tree';
import { withTests, type OpenCommit } from './commit';
import type { Dropped, HiddenTests, TestsByUnit } from './task';
import { allOf, outermostTests, unitsOf, writtenIn } from './units';

interface Trying {
  readonly tested: TestedTree;
  /** Runs the whole suite, and not only the commit's test files. */
  readonly whole: boolean;
  readonly signal: AbortSignal;
}

const LEFT_OUT = 'The test command leaves its tests out.';

/** The time that a run of an old tree is given. */
export function timeoutOf({ baseline }: TestedTree): number {
  return Math.max(60_000, 5 * baseline.run.durationMs);
}

/**
 * Whether a commit's tests can judge with today's dependencies: some fail twice without its change,
 * and pass twice with it. That takes four runs; most rejections take one or two.
 */
export async function tryCommit(
  commit: OpenCommit,
  { tested, whole, signal }: Trying,
): Promise<HiddenTests | Dropped> {
  const { suite, reference, parent } = commit;
  const timeoutMs = timeoutOf(tested);
  const run = (patch: Patch, units?: readonly string[]): Promise<TestRun> =>
    suite.run({ patch: withTests(patch, commit), only: units && allOf(units), timeoutMs, signal });
  const units = whole ? undefined : await unitsOf(commit, tested);
  if (units?.length === 0) return { rejection: 'unnoticed', detail: LEFT_OUT };

  const before = await run([], units);
  if (before.end === 'timeout') return { rejection: 'endless' };
  if (before.end === 'complete' && !firstFailureIn(before)) return { rejection: 'unnoticed' };

  const after = await run(reference, units);
  const passing = outermostTests(after.results).filter(({ status }) => status === 'passed');
  const fixed = passing.filter(notPassingIn(before));
  if (after.end !== 'complete' || fixed.length === 0) {
    return { rejection: 'outdated', detail: complaintIn(after) };
  }

  const again = [...new Set(fixed.map(({ unit }) => unit))];
  const [stillFails, fails] = [await run([], again), await run(reference, again)].map(notPassingIn);
  const isSteady = (test: TestResult): boolean => !again.includes(test.unit) || !fails?.(test);
  const steady = fixed.filter((test) => isSteady(test) && stillFails?.(test));
  if (steady.length === 0) return { rejection: 'unsteady' };

  // Where a file did not load, its old tests only have to go on passing.
  const ran = new Set(before.results.map(({ id }) => id));
  const unloaded = steady.filter(({ id }) => !ran.has(id));
  const old = new Set(await writtenIn(parent, unloaded));
  const fresh = steady.filter((test) => !old.has(test));
  const targets = new Set(fresh.length > 0 ? fresh : steady);
  return {
    targets: byUnit([...targets]),
    others: byUnit(passing.filter((test) => isSteady(test) && !targets.has(test))),
    whole: units === undefined,
  };
}

function firstFailureIn({ results }: TestRun): TestResult | undefined {
  return results.find(({ status }) => status === 'failed');
}

/** A runner that could not start has said why at the end of its output. */
function complaintIn(run: TestRun): string {
  const { kind, failure = '' } = firstFailureIn(run) ?? {};
  const isOfTests = kind === 'test' || kind === 'load';
  return isOfTests ? failureMessage(failure) : endOf(run.output.trim(), 200);
}

function notPassingIn({ results }: TestRun): (test: TestResult) => boolean {
  const passed = new Set(results.flatMap(({ id, status }) => (status === 'passed' ? id : [])));
  return ({ id }) => !passed.has(id);
}

function byUnit(tests: readonly TestResult[]): TestsByUnit {
  const groups = [...groupBy(tests, ({ unit }) => unit)];
  return Object.fromEntries(groups.map(([unit, own]) => [unit, own.map(({ id }) => id)]));
}
