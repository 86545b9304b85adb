/** From what a candidate wrote to an attempt: protect, judge, try its tests, run the checks. */
import { groupBy } from '../../base/collections';
import { layered, sameBytes, type Patch } from '../../base/patch';
import { clip, count, startOf } from '../../base/text/text';
import type { Protected } from '../../testing/protection/protect';
import { UNFIT_TEST } from '../../testing/test-run';
import { NO_ATTEMPT, type Attempt, type Objection } from './attempt';
import { describeJudgement } from './feedback';
import type { Judge, JudgeOptions } from './judge';
import { testsOnto, tryNewTests } from './new-tests';
import { scoreOf, type Outcome } from './reward';
import type { Testbed } from './testbed';

interface Assessing extends JudgeOptions {
  readonly testbed: Testbed;
  readonly judge: Judge;
  readonly unlocked: readonly string[];
  /** In a follow-up: what the candidate started from. The user's tree may hold it. */
  readonly earlierPatch?: Patch;
  readonly fixedEarlier?: readonly string[];
  /** For what went wrong, in characters. */
  readonly room: number;
  readonly signal: AbortSignal;
  readonly onTesting?: () => void;
}

const ONLY_PROTECTED = 'No change to the code under test is left, so no test was run.';

export async function assess(written: Patch, options: Assessing): Promise<Attempt> {
  const { testbed, judge, room, signal } = options;
  const { patch, tests, withheld } = await allowedOf(written, options);
  const untested = { ...NO_ATTEMPT, kept: layered(patch, tests), withheld };

  // With no target, tests alone may be all that was asked for.
  const isOnlyTests = patch.length === 0 && tests.length > 0 && testbed.targets.length === 0;
  if (patch.length === 0 && !isOnlyTests) return { ...untested, failures: ONLY_PROTECTED };

  options.onTesting?.();
  const judgement = isOnlyTests
    ? { outcome: { fixed: [], broken: [] }, run: testbed.baseline.run, failures: [], unseen: false }
    : await judge.judge(patch, signal, options);
  const { run, unseen } = judgement;
  const outcome = withUndoneFixes(judgement.outcome, options);
  const judged: Attempt = {
    ...untested,
    patch,
    outcome,
    failures: describeJudgement(judgement, { testbed, rubric: judge.rubric, room }),
    testOutput: clip(run.output, 64_000),
    unseen,
    timedOut: run.end === 'timeout',
  };
  if (scoreOf(outcome, judge.rubric).verdict === 'unsolved') return judged;

  const tried =
    tests.length > 0
      ? await tryNewTests({ patch, tests }, { ...options, alone: judgement })
      : undefined;
  if (tried?.kind !== 'unfit') {
    const objections = await objectionsOfChecks(judged.kept, options);
    return { ...judged, newTests: tried?.newTests, objections };
  }
  if (isOnlyTests) return { ...untested, failures: tried.text };

  // Applying it without the earlier patch's tests would take them out of the user's files.
  const earlier = await earlierTestsOn(patch, options);
  const standing =
    earlier.length > 0
      ? await tryNewTests({ patch, tests: earlier }, { ...options, alone: judgement })
      : undefined;
  if (standing?.kind === 'unfit') {
    return { ...judged, outcome: { ...outcome, broken: standing.ids }, failures: tried.text };
  }
  const unfit = tests.filter(
    (test) =>
      !earlier.some(({ path, after }) => path === test.path && sameBytes(after, test.after)),
  );
  return {
    ...judged,
    newTests: standing?.newTests,
    withheld: [...withheld, ...unfit.map(({ path }) => ({ path, reason: UNFIT_TEST }))],
    objections: [
      { by: 'own-tests', title: tried.title, text: tried.text },
      ...(await objectionsOfChecks(patch, options)),
    ],
  };
}

/** To the user, a target that the earlier patch fixed is a passing test like any other. */
function withUndoneFixes(outcome: Outcome, { judge, fixedEarlier = [] }: Assessing): Outcome {
  const { targets, flaky } = judge.rubric;
  const undone = targets.filter(
    (id) => fixedEarlier.includes(id) && !outcome.fixed.includes(id) && !flaky.has(id),
  );
  return { ...outcome, broken: [...outcome.broken, ...undone] };
}

function protect(patch: Patch, { testbed, unlocked }: Assessing): Promise<Protected> {
  return testbed.suite.protect(patch, { baseline: testbed.baseline.run.results, unlocked });
}

/** A file whose changes are discarded goes back to how the candidate found it. */
async function allowedOf(written: Patch, options: Assessing): Promise<Protected> {
  const allowed = await protect(written, options);
  const { patch, withheld } = allowed;
  const found = (options.earlierPatch ?? []).filter(
    ({ path }) =>
      withheld.some((one) => one.path === path) && !patch.some((one) => one.path === path),
  );
  if (found.length === 0) return allowed;
  return { ...(await protect(layered(written, found), options)), withheld };
}

async function earlierTestsOn(patch: Patch, options: Assessing): Promise<Patch> {
  if (!options.earlierPatch) return [];
  const earlier = await protect(options.earlierPatch, options);
  const whole = testsOnto(patch, earlier) ?? [];
  return whole.filter(({ path }) => earlier.tests.some((test) => test.path === path));
}

/** One for each tool that has new findings. */
async function objectionsOfChecks(
  patch: Patch,
  { testbed, room, signal }: Assessing,
): Promise<Objection[]> {
  const byTool = groupBy(await testbed.suite.check(patch, signal), ({ tool }) => tool);
  return [...byTool].map(([tool, findings]) => ({
    by: 'checks',
    title: `${tool} has ${count(findings.length, 'new finding')}: ${startOf(findings[0]?.text ?? '', 160)}`,
    text: `New findings of ${tool}:\n${clip(findings.map(({ text }) => text).join('\n'), room)}`,
    weight: findings.length,
  }));
}
