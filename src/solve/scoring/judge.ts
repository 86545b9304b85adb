import { firstOfEach } from '../../base/collections';
import { patchKey, type Patch } from '../../base/patch';
import { brokenIn, fixedIn, isInUnit, statusesIn } from '../../testing/comparison';
import { withoutOldFindings } from '../../testing/findings';
import type { TestResult, TestRun } from '../../testing/test-run';
import { refuseStrayFiles, type Baseline } from './baseline';
import { confirmationsFor } from './chance';
import { flakyAmong, type Rerun } from './flakiness';
import { describeProgress } from './progress';
import { harmAmong, testsRelatedTo } from './related';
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
  judge(patch: Patch, signal: AbortSignal, options?: JudgeOptions): Promise<Judgement>;
}

export interface JudgeOptions {
  /** A slow suite is not run whole for a patch that cannot be `solved`. See `isDeferred`. */
  readonly mayDefer?: boolean;
  /** Told, in words, what a long run is doing. */
  readonly onProgress?: (text: string) => void;
}

/** The runs of one patch, and of the snapshot without it. */
interface Trial {
  readonly patch: Patch;
  readonly patched: Rerun;
  readonly unpatched: Rerun;
  readonly signal: AbortSignal;
}

/** What the runs before the whole suite have shown. */
interface Screening {
  /** Of the targets. */
  readonly narrow: TestRun | undefined;
  /** Present if there was a run to rest it on. */
  readonly judgement?: Judgement;
}

/** From here on, further narrow runs save more time than they take. */
const SLOW_SUITE_MS = 60_000;

/** A flaky test fails alone or with a few others; more than this is the patch's doing. */
const MOST_SURPRISES = 3;

export function createJudge(testbed: Testbed): Judge {
  const { snapshot, suite, baseline, targets } = testbed;
  const flaky = new Set(baseline.flaky);
  const brokenBefore = new Set<string>();
  const before = baseline.run.results;
  const timeoutMs = timeoutFor(baseline);
  const first = targets.some((test) => baseline.needCompany.includes(test)) ? undefined : targets;

  const isSlow = baseline.run.durationMs >= SLOW_SUITE_MS;
  // It does not where the runner cannot narrow, or where the time goes into a build.
  let narrowingPays = isSlow && !testbed.replay;

  function trialOf(patch: Patch, signal: AbortSignal, { onProgress }: JudgeOptions): Trial {
    const runWith =
      (changes: Patch): Rerun =>
      async (only) => {
        const which = !only ? 'the whole suite' : only === first ? 'the targets' : 'related tests';
        const what = `running ${which}${changes === patch ? '' : ' without its patch'}`;
        if (isSlow) onProgress?.(what);
        const finished = await suite.run({
          ...{ patch: changes, only, timeoutMs, signal },
          onProgress: (progress) =>
            onProgress?.(`${what}: ${describeProgress(progress, only ? undefined : baseline.run)}`),
        });
        refuseStrayFiles(finished);
        const isTimed = only && finished.end === 'complete';
        if (isTimed && finished.durationMs > baseline.run.durationMs / 2) narrowingPays = false;
        return finished;
      };
    return { patch, signal, patched: runWith(patch), unpatched: runWith([]) };
  }

  /** The targets go first, and then in a slow suite the tests that the patch is likeliest to break. */
  async function screen(trial: Trial): Promise<Screening> {
    const { patch, patched, signal } = trial;
    const narrow = targets.some(({ id }) => !flaky.has(id)) ? await patched(first) : undefined;
    const fixed = narrow ? fixedIn(narrow, targets, patch) : [];
    if (narrow && fixed.length === 0) {
      return { narrow, judgement: await fixesNothing(patch, narrow, signal) };
    }

    const related = narrowingPays ? await testsRelatedTo(patch, testbed, brokenBefore) : [];
    const harm =
      related.length > 0 ? await harmAmong(related, { ...trial, flaky, before }) : undefined;
    const run = harm?.run ?? narrow;
    if (!run || !isSlow) return { narrow };

    const broken = harm?.broken ?? [];
    const outcome = {
      fixed,
      broken,
      narrowed: true,
      specialCase: await specialCaseOf(patch, fixed),
    };
    const results = firstOfEach([...run.results, ...(narrow?.results ?? [])], ({ id }) => id);
    return {
      narrow,
      judgement: { outcome, run, failures: failuresIn(results, outcome), unseen: false },
    };
  }

  function specialCaseOf(patch: Patch, fixed: readonly string[]): Promise<string | undefined> {
    return specialCaseIn(patch, {
      snapshot,
      suite,
      fixed: targets.filter(({ id }) => fixed.includes(id)),
    });
  }

  async function testWhole(
    { patch, patched, unpatched }: Trial,
    narrow?: TestRun,
  ): Promise<Judgement> {
    const fixedFirst = narrow ? fixedIn(narrow, targets, patch) : [];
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

    for (const id of broken) brokenBefore.add(id);
    const outcome = { fixed, broken, specialCase: await specialCaseOf(patch, fixed) };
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

  const rubric = { targets: targets.map((target) => target.id), flaky };
  const [screenings, judgements] = [oncePerPatch<Screening>(), oncePerPatch<Judgement>()];

  async function judge(
    patch: Patch,
    signal: AbortSignal,
    options: JudgeOptions = {},
  ): Promise<Judgement> {
    const trial = trialOf(patch, signal, options);
    const { narrow, judgement } = await screenings(trial, () => screen(trial));
    if (judgement) {
      const { fixed, broken, specialCase } = judgement.outcome;
      const couldSolve =
        specialCase === undefined &&
        rubric.targets.every((id) => fixed.includes(id) || flaky.has(id));
      const hasLost = fixed.length === 0 || broken.some((id) => !flaky.has(id));
      if (hasLost || (options.mayDefer && !couldSolve)) return judgement;
    }
    return judgements(trial, () => testWhole(trial, narrow));
  }

  return { rubric, judge };
}

function oncePerPatch<Result>(): (trial: Trial, work: () => Promise<Result>) => Promise<Result> {
  const results = new Map<string, Promise<Result>>();

  return async function once(trial, work): Promise<Result> {
    const key = patchKey(trial.patch);
    const shared = results.get(key);
    // The candidate that began the shared run may have been stopped, which is no verdict.
    if (shared) return shared.catch(() => once(trial, work));

    trial.signal.throwIfAborted();
    const result = work().catch((error: unknown) => {
      results.delete(key);
      throw error;
    });
    results.set(key, result);
    return result;
  };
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
