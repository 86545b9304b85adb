import { posix } from 'node:path';
import { tally } from '../base/collections';
import { changedLines, type Patch } from '../base/patch';
import { newFindings } from './findings';
import type { TestResult, TestRun, TestStatus } from './test-run';

/** Stands among the broken tests for a run that crashed, exited early or timed out. */
export const UNFINISHED = 'the test run did not finish';

/** Gradle calls a test skipped if its process exits with 0. */
const SKIPPING = /skip|ignore|todo|xfail|pending|assum|disabled|\b(exit\w*|halt)\(/i;

/** The targets that a run shows to be fixed. A missing or skipped test is not. */
export function fixedIn(run: TestRun, targets: readonly TestResult[], patch: Patch): string[] {
  const statusOf = statusesIn(run);
  const isRelabelled = relabelledIn(run, targets);

  const isFixed = (target: TestResult): boolean => {
    if (target.kind === 'load') return unitPasses(run, target.unit, patch);
    if (statusOf.has(target.id)) return statusOf.get(target.id) === 'passed';
    if (target.kind === 'test') return isRelabelled(target.id);
    // Some commands are reported only when they fail.
    return isGreen(run);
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

  const known = new Set(baseline.map(({ id }) => id));
  const failingTests = new Set(
    failedBefore.filter(({ kind }) => kind === 'test').map(({ id }) => id),
  );
  const isRelabelled = relabelledIn(run, baseline);

  // A test that used to fail early may now get as far as a subtest that fails.
  const wasOutOfReach = (result: TestResult): boolean =>
    unseenBefore.has(result) ||
    (!known.has(result.id) && enclosingIds(result.id).some((id) => failingTests.has(id)));

  const lost = baseline.filter(
    ({ id, status }) => status === 'passed' && statusOf.get(id) !== 'passed' && !isRelabelled(id),
  );
  const isWorse = (result: TestResult): boolean =>
    excused.has(result.id) ? newFindings(result, failedBefore).length > 0 : !wasOutOfReach(result);
  const newlyFailing = run.results.filter(
    (result) => result.status === 'failed' && isWorse(result),
  );
  const ids = new Set([...newlyFailing, ...lost].map((result) => result.id));
  return run.end === 'complete' ? [...ids] : [UNFINISHED, ...ids];
}

/**
 * A subtest's label may show a value that the patch rightly changes. One that is missing has passed
 * if the test around it passes, with as many passing subtests as it had subtests.
 */
function relabelledIn(run: TestRun, before: readonly TestResult[]): (id: string) => boolean {
  const statusOf = statusesIn(run);
  const countSubtests = (results: readonly TestResult[], status: TestStatus): Map<string, number> =>
    tally(results.filter((one) => one.status === status).flatMap(({ id }) => enclosingIds(id)));
  const [passed, failed] = [countSubtests(before, 'passed'), countSubtests(before, 'failed')];
  const passing = countSubtests(run.results, 'passed');

  const hasAsMany = (id: string): boolean =>
    (passing.get(id) ?? 0) >= (passed.get(id) ?? 0) + (failed.get(id) ?? 0);
  return (id) =>
    !statusOf.has(id) &&
    enclosingIds(id).some((outer) => statusOf.get(outer) === 'passed' && hasAsMany(outer));
}

/** The ids that a test would have if this were one of its subtests. Go joins them with a slash. */
export function enclosingIds(id: string): string[] {
  return [...id.matchAll(/ > |\//g)].map(({ index }) => id.slice(0, index));
}

/** Where a runner tells only a test's package, every file of that package may hold it. */
export function isInFile({ file, unit }: TestResult, path: string): boolean {
  return file === undefined ? [path, posix.dirname(path)].includes(unit) : file === path;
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
