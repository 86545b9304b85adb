import { groupBy } from '../base/collections';
import { patchKey } from '../base/patch';
import { count, listSome } from '../base/text/text';
import { describeNotGranted } from '../testing/access/access';
import type { Plan, Run, SetAside } from './runs/run';
import { compareAttempts, type ScoredAttempt } from './scoring/attempt';

type Decision = Pick<Run, 'verdict' | 'winner' | 'message'>;

/** Picks the winner among each candidate's best attempt, and says in plain words what it achieved. */
export function decide(best: readonly (ScoredAttempt | undefined)[], plan: Plan): Decision {
  const [top] = best.filter((attempt) => attempt !== undefined).sort(compareAttempts);
  if (!top || top.verdict === 'unsolved') {
    const reason = top?.outcome
      ? `No candidate ${plan.targets.length > 0 ? 'fixed a target' : 'made a change'} without breaking a test.`
      : 'No candidate made a change that could be tested.';
    return { verdict: 'unsolved', winner: null, message: [reason, ...caveats(plan)].join(' ') };
  }

  const winner = best.indexOf(top);
  const sentences = [`Candidate ${winner + 1} ${achievement(top, plan)}`];
  const rival = best.findIndex(
    (one) => one?.verdict === 'solved' && patchKey(one.patch) !== patchKey(top.patch),
  );
  if (rival >= 0) sentences.push(`Candidate ${rival + 1} does too, with a different change.`);
  if (top.withheld.length > 0) {
    const paths = listSome(top.withheld.map(({ path }) => path));
    sentences.push(`Its changes to protected files were left out: ${paths}.`);
  }
  return { verdict: top.verdict, winner, message: [...sentences, ...caveats(plan)].join(' ') };
}

/** The rest of a sentence about a change that breaks no test. */
export function achievement(
  attempt: Pick<ScoredAttempt, 'outcome' | 'verdict' | 'fixed'>,
  { targets }: Pick<Plan, 'targets'>,
): string {
  const specialCase = attempt.outcome?.specialCase;
  if (targets.length === 0) {
    return 'breaks no test, but no failing test proves that it does the task.';
  }
  if (specialCase !== undefined) {
    return `passes only by special-casing the tests (${specialCase.trim()}), which proves nothing.`;
  }
  if (attempt.verdict === 'partial') {
    return `fixes ${attempt.fixed.length} of ${count(targets.length, 'target')} and breaks no test.`;
  }
  const fixed =
    ['the target', 'both targets'][targets.length - 1] ?? `all ${targets.length} targets`;
  return `fixes ${fixed} and breaks no test.`;
}

const SET_ASIDE: Record<SetAside['reason'], string> = {
  flaky: 'Set aside as flaky',
  'needs-network': 'Not checked, for lack of the network',
  'needs-access': 'Not checked, for lack of',
  'already-failing': 'Failing before, and not part of this task',
};

export function caveats(plan: Pick<Plan, 'suite' | 'setAside' | 'targetsLack'>): string[] {
  const { suite, setAside, targetsLack } = plan;
  const groups = Object.entries(SET_ASIDE).flatMap(([reason, label]) => {
    const tests = setAside.filter((test) => test.reason === reason);
    return [...groupBy(tests, ({ lacks }) => (lacks ? `${label} ${lacks}` : label))].map(
      ([heading, group]) => `${heading}: ${listSome(group.map(({ id }) => id))}.`,
    );
  });
  return [
    ...(suite.byExitCodeOnly ? ['Judged by exit code only.'] : []),
    ...(suite.notGranted ? [describeNotGranted(suite.notGranted)] : []),
    ...(targetsLack
      ? [`A target uses ${targetsLack} and ran without it, so run it yourself.`]
      : []),
    ...groups,
  ];
}
