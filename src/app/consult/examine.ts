import type { Patch } from '../../base/patch';
import { damageIn, type Damage } from '../../code/edits/damage';
import type { Call } from '../../solve/call';
import type { SetAside } from '../../solve/runs/run';
import { createJudge, type Judgement } from '../../solve/scoring/judge';
import { scoreOf, UNVERIFIED, type Score } from '../../solve/scoring/reward';
import { setAsideIn, type Testbed } from '../../solve/scoring/testbed';
import { EXISTING_TEST, NEW_TEST, type Withheld } from '../../testing/test-run';
import { NO_OWN_TESTS, tryOwnTests, type OwnTests } from './own-tests';

/** What differs from the base and cannot be taken back, so that both sides are tested with it. */
export interface Kept {
  /** From the top of the repository. */
  readonly paths: readonly string[];
  /** Those in `.grpo/config.json`. */
  readonly testCommands: boolean;
}

/** All that the tests said of the working tree. */
export interface Examined {
  readonly testbed: Testbed;
  readonly whole: Patch;
  readonly kept: Kept;
  /** What was kept may have broken a test on both sides, where no comparison shows it. */
  readonly isInconclusive: boolean;
  /** The change less its protected parts. */
  readonly judged: Patch;
  readonly withheld: readonly Withheld[];
  readonly judgement: Judgement;
  readonly own: OwnTests;
  readonly damage: readonly Damage[];
  readonly targets: readonly string[];
  readonly setAside: readonly SetAside[];
  readonly score: Score;
}

export async function examine(
  { ports, host, signal }: Call,
  { testbed, whole, kept }: Pick<Examined, 'testbed' | 'whole' | 'kept'>,
): Promise<Examined> {
  const { suite, baseline } = testbed;
  const protection = { baseline: baseline.run.results, unlocked: [] };
  const { patch: judged, tests, withheld: changed } = await suite.protect(whole, protection);
  const withheld = [
    ...changed,
    ...tests.map(({ path, before }) => ({ path, reason: before ? EXISTING_TEST : NEW_TEST })),
  ];

  host.emit({ type: 'progress', progress: { what: "Testing the change with the base's tests" } });
  const judge = createJudge(testbed);
  const judgement = judged.length > 0 ? await judge.judge(judged, signal) : untouched(testbed);
  const { rubric } = judge;
  const { flaky } = rubric;

  let own = NO_OWN_TESTS;
  if (withheld.length > 0) {
    host.emit({ type: 'progress', progress: { what: 'Running the tests as you left them' } });
    own = await tryOwnTests({ testbed, whole, judged, judgement, flaky, signal });
  }

  // Where the code has not changed, taking tests away is all that the change does.
  const lost = judged.length === 0 ? own.dropped : [];
  const damage = await damageIn(whole, ports.syntax);
  const damaged = damage.map(({ path }) => path);
  const broken = [...judgement.outcome.broken, ...own.failing, ...lost, ...damaged];
  const earned = scoreOf({ ...judgement.outcome, broken }, rubric);
  const isStillRed = judgement.run.results.some(({ status }) => status === 'failed');
  const isInconclusive =
    earned.verdict === 'solved' && (kept.testCommands || (kept.paths.length > 0 && isStillRed));
  const score = isInconclusive ? { ...earned, ...UNVERIFIED } : earned;
  const targets = rubric.targets.filter((id) => !flaky.has(id));
  const setAside = setAsideIn(testbed, flaky);
  return {
    testbed,
    whole,
    kept,
    isInconclusive,
    judged,
    withheld,
    judgement,
    own,
    damage,
    targets,
    setAside,
    score,
  };
}

function untouched({ baseline, targets }: Testbed): Judgement {
  const outcome = { fixed: [], broken: [] };
  return { outcome, run: baseline.run, failures: targets, unseen: false };
}
