/** From what a candidate wrote to an attempt: protect, judge, try its tests, run the checks. */
import { groupBy } from '../../base/collections';
import { layered, type Patch } from '../../base/patch';
import { clip, count, startOf } from '../../base/text/text';
import { UNFIT_TEST } from '../../testing/test-run';
import { NO_ATTEMPT, type Attempt, type Objection } from './attempt';
import { describeJudgement } from './feedback';
import type { Judge } from './judge';
import { tryNewTests } from './new-tests';
import { scoreOf } from './reward';
import type { Testbed } from './testbed';

interface Assessing {
  readonly testbed: Testbed;
  readonly judge: Judge;
  readonly unlocked: readonly string[];
  /** For what went wrong, in characters. */
  readonly room: number;
  readonly signal: AbortSignal;
  readonly onTesting?: () => void;
}

const ONLY_PROTECTED = 'No change to the code under test is left, so no test was run.';

export async function assess(written: Patch, options: Assessing): Promise<Attempt> {
  const { testbed, judge, unlocked, room, signal } = options;
  const baseline = testbed.baseline.run.results;
  const { patch, tests, withheld } = await testbed.suite.protect(written, { baseline, unlocked });
  const untested = { ...NO_ATTEMPT, kept: layered(patch, tests), withheld };

  // With no target, tests alone may be all that was asked for.
  const isOnlyTests = patch.length === 0 && tests.length > 0 && testbed.targets.length === 0;
  if (patch.length === 0 && !isOnlyTests) return { ...untested, failures: ONLY_PROTECTED };

  options.onTesting?.();
  const judgement = isOnlyTests
    ? { outcome: { fixed: [], broken: [] }, run: testbed.baseline.run, failures: [], unseen: false }
    : await judge.judge(patch, signal);
  const { outcome, run, unseen } = judgement;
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
  return {
    ...judged,
    withheld: [...withheld, ...tests.map(({ path }) => ({ path, reason: UNFIT_TEST }))],
    objections: [
      { by: 'own-tests', title: tried.title, text: tried.text },
      ...(await objectionsOfChecks(patch, options)),
    ],
  };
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
