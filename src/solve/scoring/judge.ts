import { patchKey, type Patch } from '../../base/patch';
import { brokenIn, fixedIn, isInUnit, statusesIn } from '../../testing/comparison';
import { withoutOldFindings } from '../../testing/findings';
import type { TestResult, TestRun } from '../../testing/test-run';
import { refuseStrayFiles, type Baseline } from './baseline';
import { confirmationsFor } from './chance';
import { flakyAmong, type Rerun } from './flakiness';
import type { Outcome, Rubric } from './reward';
import { specialCaseIn } from './special-cases/find';
import type { Testbed } from './testbed';

export interface Judgement {
  readonly outcome: Outcome;
  /** The run that the outcome rests on. */
  readonly run: TestRun;
  /** The results in it that still stand between the patch and `solved`. */
  readonly failures: readonly TestResult[];
  /** The self-check found that the tests do not load the files that the patch changed. */
  readonly unseen: boolean;
}

export interface Judge {
  readonly rubric: Rubric;
  /** Equal patches are tested once. */
  judge(patch: Patch, signal: AbortSignal): Promise<Judgement>;
}

/** A flaky test fails alone or with a few others; more than this is the patch's doing. */
const MOST_SURPRISES = 3;

export function createJudge({ snapshot, suite, baseline, targets }: Testbed): Judge {
  const flaky = new Set(baseline.flaky);
  const judgements = new Map<string, Promise<Judgement>>();
  const before = baseline.run.results;
  const timeoutMs = timeoutFor(baseline);
  const first = targets.some((test) => baseline.needCompany.includes(test)) ? undefined : targets;

  async function test(patch: Patch, signal: AbortSignal): Promise<Judgement> {
    const unpatched: Rerun = (only) => suite.run({ patch: [], only, timeoutMs, signal });
    const patched: Rerun = async (only) => {
      const finished = await suite.run({ patch, only, timeoutMs, signal });
      refuseStrayFiles(finished);
      return finished;
    };

    // The targets go first, and only a patch that fixes one is worth the whole suite.
    const narrow = targets.some(({ id }) => !flaky.has(id)) ? await patched(first) : undefined;
    const fixedFirst = narrow ? fixedIn(narrow, targets, patch) : [];
    if (narrow && fixedFirst.length === 0) return fixesNothing(patch, narrow, signal);

    const whole = await worstWholeRun(patch, patched);
    const confirmed = new Set(fixedIn(whole, targets, patch));
    const fixed = fixedFirst.filter((id) => confirmed.has(id));
    const failedFirst = narrow ? await failingOnlyIn(narrow, { whole, unpatched }) : [];
    const broken = [...brokenIn(whole, before), ...failedFirst.map(({ id }) => id)].filter(
      (id) => !flaky.has(id),
    );

    const surprises = [...fixedFirst.filter((id) => !confirmed.has(id)), ...broken];
    if (surprises.length <= MOST_SURPRISES && whole.end === 'complete') {
      const surprising = before.filter(({ id }) => surprises.includes(id));
      for (const id of await flakyAmong(surprising, { unpatched, patched })) flaky.add(id);
    }

    const outcome = {
      fixed,
      broken,
      specialCase: await specialCaseIn(patch, {
        snapshot,
        suite,
        fixed: targets.filter(({ id }) => fixed.includes(id)),
      }),
    };
    const failures = failuresIn([...whole.results, ...failedFirst], outcome);
    return { outcome, run: whole, failures, unseen: false };
  }

  /** The first run that shows harm, or else the last. */
  async function worstWholeRun(patch: Patch, patched: Rerun): Promise<TestRun> {
    let run = await patched();
    const fixed = fixedIn(run, targets, patch).length;
    const showsHarm = (): boolean =>
      brokenIn(run, before).some((id) => !flaky.has(id)) ||
      fixedIn(run, targets, patch).length < fixed;

    let left = confirmationsFor(patch, run.durationMs);
    while (left-- > 0 && !showsHarm()) run = await patched();
    return run;
  }

  /** Steady tests that the patch failed in one run of two, other than for lack of their neighbours. */
  async function failingOnlyIn(
    narrow: TestRun,
    { whole, unpatched }: { readonly whole: TestRun; readonly unpatched: Rerun },
  ): Promise<TestResult[]> {
    const others = [statusesIn(baseline.run), statusesIn(whole)];
    const failing = narrow.results.filter(
      ({ id, status }) => status === 'failed' && others.every((run) => run.get(id) === 'passed'),
    );
    if (failing.length === 0) return [];
    const without = statusesIn(await unpatched(first));
    return failing.filter(({ id }) => without.get(id) === 'passed');
  }

  async function fixesNothing(patch: Patch, run: TestRun, signal: AbortSignal): Promise<Judgement> {
    const reported = statusesIn(run);
    const ran = before.filter((result) => result.status === 'failed' || reported.has(result.id));
    const outcome = { fixed: [], broken: brokenIn(run, ran), narrowed: true };

    const failsAsBefore = (target: TestResult): boolean =>
      run.results.some(({ id, failure }) => id === target.id && failure === target.failure);
    const edited = patch.filter((change) => change.before && change.after).map(({ path }) => path);
    const unseen =
      edited.length > 0 &&
      targets.every((target) => target.kind !== 'load' && failsAsBefore(target)) &&
      !(await suite.notices(edited, { only: first, timeoutMs, signal }));

    return { outcome, run, failures: failuresIn(run.results, outcome), unseen };
  }

  function failuresIn(results: readonly TestResult[], { fixed, broken }: Outcome): TestResult[] {
    const open = targets.filter((target) => !fixed.includes(target.id));
    const wanted = new Set([...broken, ...open.map((target) => target.id)]);
    const unloaded = open.filter((target) => target.kind === 'load');
    const failures = results.filter(
      (result) =>
        result.status === 'failed' &&
        !flaky.has(result.id) &&
        (wanted.has(result.id) || unloaded.some(({ unit }) => isInUnit(result, unit))),
    );
    const standing = before.filter((result) => !targets.some(({ id }) => id === result.id));
    return failures.map((failure) => withoutOldFindings(failure, standing));
  }

  async function judge(patch: Patch, signal: AbortSignal): Promise<Judgement> {
    const key = patchKey(patch);
    const shared = judgements.get(key);
    // The candidate that began the shared run may have been stopped, which is no verdict.
    if (shared) return shared.catch(() => judge(patch, signal));

    signal.throwIfAborted();
    const judgement = test(patch, signal).catch((error: unknown) => {
      judgements.delete(key);
      throw error;
    });
    judgements.set(key, judgement);
    return judgement;
  }

  return { rubric: { targets: targets.map((target) => target.id), flaky }, judge };
}

/**
 * An endless loop should not cost the user's whole timeout. The baseline tells how long the suite
 * takes only if all of it ran, though.
 */
function timeoutFor({ run }: Baseline): number | undefined {
  const ranWhole = run.results.every(
    ({ kind, status, findings }) => kind === 'test' || status !== 'failed' || findings,
  );
  return ranWhole && run.end === 'complete' ? Math.max(60_000, 10 * run.durationMs) : undefined;
}
