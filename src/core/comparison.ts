import { changedLines, type Patch } from './patch';
import type { TestResult, TestRun } from './test-run';

/** Stands among the broken tests for a run that crashed, exited early or timed out. */
export const UNFINISHED = 'the test run did not finish';

const SKIPPING = /skip|ignore|todo|xfail|pending|assum|disabled/i;

/** The targets that a run shows to be fixed. A missing or skipped test is not. */
export function fixedIn(run: TestRun, targets: readonly TestResult[], patch: Patch): string[] {
  const statusOf = statusesIn(run);

  const isFixed = (target: TestResult): boolean => {
    if (target.kind === 'load') return unitPasses(run, target.unit, patch);
    if (statusOf.has(target.id)) return statusOf.get(target.id) === 'passed';
    // Some commands are reported only when they fail.
    return target.kind === 'command' && isGreen(run);
  };
  return targets.filter(isFixed).map((target) => target.id);
}

/** What a run of the whole suite shows to be worse than at baseline. */
export function brokenIn(run: TestRun, baseline: readonly TestResult[]): string[] {
  const statusOf = statusesIn(run);
  const failedBefore = baseline.filter((result) => result.status === 'failed');
  const excused = new Set(failedBefore.map((result) => result.id));
  const unseenBefore = new Set(
    failedBefore.filter(({ kind }) => kind === 'load').flatMap(({ unit }) => resultsOf(run, unit)),
  );

  const lost = baseline.filter(
    (result) => result.status === 'passed' && statusOf.get(result.id) !== 'passed',
  );
  const newlyFailing = run.results.filter(
    (result) => result.status === 'failed' && !excused.has(result.id) && !unseenBefore.has(result),
  );
  const ids = new Set([...newlyFailing, ...lost].map((result) => result.id));
  return run.end === 'complete' ? [...ids] : [UNFINISHED, ...ids];
}

export function isInUnit(result: TestResult, unit: string): boolean {
  if (result.kind === 'command') return false;
  return unit === '.' || result.unit === unit || result.unit.startsWith(`${unit}/`);
}

/** A package's own results speak for it, and those beneath it only where it has none. */
function resultsOf({ results }: TestRun, unit: string): TestResult[] {
  const within = results.filter((result) => isInUnit(result, unit));
  const own = within.filter((result) => result.unit === unit);
  return own.length > 0 ? own : within;
}

export function statusesIn(run: TestRun): Map<string, TestResult['status']> {
  return new Map(run.results.map((result) => [result.id, result.status]));
}

function isGreen({ end, results }: TestRun): boolean {
  const has = (status: TestResult['status']): boolean =>
    results.some((result) => result.status === status);
  return end === 'complete' && has('passed') && !has('failed');
}

/**
 * A unit that could not load has no baseline to tell its own skips from new ones, so skips are
 * forgiven only when the patch says nothing that could have caused them.
 */
function unitPasses(run: TestRun, unit: string, patch: Patch): boolean {
  const results = resultsOf(run, unit);
  if (!isGreen({ ...run, results })) return false;
  if (results.every((result) => result.status === 'passed')) return true;
  return !patch.some((change) => changedLines(change).added.some((line) => SKIPPING.test(line)));
}
