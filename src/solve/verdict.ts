import { groupBy } from '../base/collections';
import { count, listSome } from '../base/text/text';
import { describeNotGranted } from '../testing/access/access';
import { describeNotRun } from '../testing/plan/plan';
import type { Plan, Run, SetAside } from './runs/run';
import type { ScoredAttempt } from './scoring/attempt';
import type { CrossTest } from './selection/cross-tests';
import { explainSelection } from './selection/explain';
import { finalistsAmong, select, type Finalist } from './selection/select';

type Decision = Pick<Run, 'verdict' | 'winner' | 'message' | 'selection' | 'question'>;
type Best = readonly (ScoredAttempt | undefined)[];

/** Picks the winner among each candidate's best attempt, and says in plain words what it achieved. */
export function decide(best: Best, plan: Plan, crossTests: readonly CrossTest[] = []): Decision {
  const { left, losses } = select(finalistsAmong(best));
  const [winner, ...ties] = left;
  const question = questionAmong(best, winner);
  if (!winner) {
    const reason = question ? 'The task needs your answer.' : whyNoWinner(best, plan);
    const message = [reason, ...caveats(plan)].join(' ');
    return { verdict: 'unsolved', winner: null, message, selection: null, question };
  }

  const { index, attempt } = winner;
  const isUnproven = attempt.verdict === 'solved' && plan.fixedEarlier === true;
  const sentences = [
    `Candidate ${index + 1} ${achievement(attempt, plan)}`,
    isUnproven && 'The earlier patch did too, so no test of yours proves the follow-up.',
    evidenceFor(winner, { plan, crossTests, candidates: best.length }),
    attempt.withheld.length > 0 &&
      `Its changes to protected files were left out: ${listSome(attempt.withheld.map(({ path }) => path))}.`,
    ...caveats(plan),
  ];
  return {
    verdict: isUnproven ? 'unverified' : attempt.verdict,
    winner: index,
    message: sentences.filter(Boolean).join(' '),
    selection: explainSelection({ losses, ties: ties.map((tie) => tie.index) }, crossTests),
    question,
  };
}

function whyNoWinner(best: Best, { targets }: Plan): string {
  if (!best.some((attempt) => attempt?.outcome)) {
    return 'No candidate made a change that could be tested.';
  }
  return `No candidate ${targets.length > 0 ? 'fixed a target' : 'made a change'} without breaking a test.`;
}

/** One candidate's doubt is its own, where most of the others saw their way. */
function questionAmong(best: Best, winner: Finalist | undefined): string | null {
  const asked = best.flatMap((attempt) => attempt?.question ?? []);
  const isShared = !winner || asked.length * 2 >= best.length;
  return winner?.attempt.question ?? (isShared ? asked[0] : undefined) ?? null;
}

/** What the winner's own tests show, which is all there is where the user has no failing test. */
function evidenceFor(
  { index, attempt: { newTests } }: Finalist,
  options: { plan: Plan; crossTests: readonly CrossTest[]; candidates: number },
): string | undefined {
  if (!newTests) return undefined;
  const { plan, crossTests, candidates } = options;
  const { added, red } = newTests;
  const [it, pass] = (red.length || added.length) === 1 ? ['it', 'passes'] : ['them', 'pass'];
  const others = `${count(plan.passing, 'other test')} still ${plan.passing === 1 ? 'passes' : 'pass'}`;

  if (red.length === 0) {
    if (added.length === 0) return undefined;
    return `Its ${count(added.length, 'new test')} ${pass}, as without any change; ${others}.`;
  }
  const noun = red.every(({ id }) => added.includes(id)) ? 'new test' : 'new or extended test';
  const onRivals = crossTests.filter(({ author }) => author === index);
  const agreeing = 1 + onRivals.filter(({ passesAll }) => passesAll).length;
  const clauses = [
    `Its ${count(red.length, noun)} failed before and ${pass} now`,
    onRivals.length > 0 &&
      `${agreeing} of ${candidates} candidates ${agreeing === 1 ? 'passes' : 'pass'} ${it}`,
    others,
  ];
  return `${clauses.filter(Boolean).join('; ')}.`;
}

/** The rest of a sentence about a change that breaks no test. */
export function achievement(
  attempt: Pick<ScoredAttempt, 'outcome' | 'verdict' | 'fixed'>,
  { targets }: Pick<Plan, 'targets'>,
): string {
  const specialCase = attempt.outcome?.specialCase;
  if (targets.length === 0) {
    return 'breaks no test, but no failing test of yours proves that it does the task.';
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
    ...(suite.notRun ? [describeNotRun(suite.notRun)] : []),
    ...(suite.notGranted ? [describeNotGranted(suite.notGranted)] : []),
    ...(targetsLack
      ? [`A target uses ${targetsLack} and ran without it, so run it yourself.`]
      : []),
    ...groups,
  ];
}
