/** From scores by task to the answer. */
import { mean, sum } from '../base/statistics';
import { count } from '../base/text/text';
import { armsNamed, headlineArm, type Arm } from './arms';
import type { ArmResult, Conclusion, Evaluation, Measure, Spending } from './evaluation';
import { changeWithin, percent, signedPoints, whyUnfinished } from './figures';
import { chanceWithin, changeOf, differenceOf, rateOf } from './measures';
import type { ArmScore, EvaluationRecord } from './records';

/** With fewer, the interval is some 15 points each way at best. */
const ENOUGH_TASKS = 20;

/** One task's scores, in the order of the arms. */
type Row = readonly ArmScore[];

/** `lessonsNow` is the hash of today's lessons, for an evaluation that is looked at later. */
export function evaluationOf(record: EvaluationRecord, lessonsNow = record.lessons): Evaluation {
  const arms = armsNamed(record.arms);
  const rows = record.tasks
    .map((task) => arms.flatMap(({ name }) => record.scores[task]?.[name] ?? []))
    .filter((row) => row.length === arms.length);
  const unset = record.tasks.filter((task) => record.scores[task] === null).length;
  const playable = record.tasks.length - unset;
  const isFinished = rows.length === playable;
  const stoppedByCap = isFinished ? null : (record.stoppedByCap ?? null);
  const hasAnswer = isFinished && rows.length > 0;
  const hasTooFew = hasAnswer && playable < ENOUGH_TASKS;
  const lessonsChanged = lessonsNow !== record.lessons;

  const results = arms.map((arm, index) => resultOf(arm, { index, rows, record }));
  // A run that was cut short has too few tasks to show a difference, or stopped at a lucky one.
  const answer = hasAnswer ? answerFrom({ arms, results, rows }) : undefined;
  const noAnswer = isFinished
    ? 'No task could be measured.'
    : `${whyUnfinished(stoppedByCap)} With ${rows.length} of ${count(record.tasks.length, 'sealed task')} measured, there is no answer yet.`;

  const caveats = [
    lessonsChanged &&
      `The lessons have changed since this was measured${isFinished ? '' : ', so the next measurement starts over'}.`,
    hasTooFew &&
      `Too few tasks: with ${playable}, only a very large effect can show. Mine more, for at least ${ENOUGH_TASKS} sealed ones.`,
    unset > 0 && `${count(unset, 'task')} could not be played, and went unmeasured.`,
    record.shard && `This is only shard ${record.shard.index} of ${record.shard.of}.`,
    record.missingShards.length > 0 && `Shards are missing: ${record.missingShards.join(', ')}.`,
  ].filter((caveat) => typeof caveat === 'string');

  return {
    status: isFinished ? 'finished' : 'unfinished',
    conclusion: answer?.conclusion ?? null,
    message: answer?.message ?? noAnswer,
    stoppedByCap,
    lessonsChanged,
    caveats: [...caveats, ...(answer?.caveats ?? [])],
    remedies: hasTooFew ? [{ kind: 'mine' }] : [],
    at: record.startedAt,
    model: record.model,
    tasks: rows.length,
    plannedTasks: record.tasks.length,
    candidates: record.candidates,
    goal: record.goal,
    arms: results,
    usage: record.usage,
  };
}

function answerFrom(scores: {
  readonly arms: readonly Arm[];
  readonly results: readonly ArmResult[];
  readonly rows: readonly Row[];
}): Pick<Evaluation, 'conclusion' | 'message' | 'caveats'> {
  const { arms, results, rows } = scores;
  const headline = arms.indexOf(headlineArm(arms) as Arm);
  const [base, learned] = [results[0], results[headline]] as [ArmResult, ArmResult];
  const difference = learned.difference as Measure;
  const conclusion = conclusionFrom(difference);
  const same = rows.filter((row) => row[headline]?.playedBy === base.arm).length;
  const passed = sum(rows.flat().map((score) => score.passed));

  const caveats = [
    same > 0 &&
      `Nothing learned applied to ${same} of the ${count(rows.length, 'task')}, so both sides were given the same there.`,
    ...arms.map(
      (arm, index) =>
        index !== headline &&
        twinOf(arm, { arms, scores: rows.flatMap((row) => row[index] ?? []) }),
    ),
    passed === 0 && 'No first attempt passed in any arm: the tasks are too hard for this model.',
    base.firstAttempt.value > 0.9 &&
      'The model solves nearly every task unaided, which leaves little room to pass more.',
  ].filter((caveat) => typeof caveat === 'string');
  return {
    conclusion,
    message: sentence(conclusion, { base, learned, difference, rows }),
    caveats,
  };
}

function resultOf(
  { name, label }: Arm,
  { index, rows, record }: { index: number; rows: readonly Row[]; record: EvaluationRecord },
): ArmResult {
  const made = record.candidates;
  const scores = rows.flatMap((row) => row[index] ?? []);
  const rateIn = (row: Row, arm: number): number => (row[arm]?.passed ?? 0) / made;

  const spendingOf = (figure: keyof ArmResult['perTask']): Spending | null => {
    const amountsOf = (arm: number): number[] => rows.flatMap((row) => row[arm]?.[figure] ?? []);
    const [own, base] = [amountsOf(index), amountsOf(0)];
    if (own.length < rows.length || sum(own) === 0) return null;
    const isPaired = index > 0 && base.length === own.length;
    return { mean: mean(own) / made, change: isPaired ? changeOf(base, own) : null };
  };

  const passWithin = Array.from(
    { length: made },
    (_, drawn) =>
      rateOf(scores.map(({ passed }) => chanceWithin(drawn + 1, { passed, made }))).value,
  );
  const reached = passWithin.findIndex((rate) => rate >= record.goal - 1e-9);
  return {
    arm: name,
    label,
    firstAttempt: rateOf(rows.map((row) => rateIn(row, index))),
    chosen: rateOf(scores.map(({ chosen }) => Number(chosen))),
    difference:
      index === 0 ? null : differenceOf(rows.map((row) => rateIn(row, index) - rateIn(row, 0))),
    passWithin,
    rolloutsToGoal: reached < 0 ? null : reached + 1,
    tokens: sum(scores.map(({ tokens }) => tokens)),
    perTask: { steps: spendingOf('steps'), tokens: spendingOf('tokens'), cost: spendingOf('cost') },
  };
}

/** Equal rows would otherwise look like two measurements that agree. */
function twinOf(arm: Arm, { arms, scores }: { arms: readonly Arm[]; scores: Row }): string | false {
  const twin = arms.find(
    ({ name }) => name !== arm.name && scores.every(({ playedBy }) => playedBy === name),
  );
  return (
    twin !== undefined &&
    `"${arm.label}" had nothing that "${twin.label}" lacked, and shares its results.`
  );
}

function conclusionFrom({ interval: [low, high] }: Measure): Conclusion {
  if (low > 0) return 'better';
  return high < 0 ? 'worse' : 'no-measurable-difference';
}

const OPENINGS: Record<Conclusion, string> = {
  better: 'Better',
  worse: 'Worse',
  'no-measurable-difference': 'No measurable difference',
};

function sentence(
  conclusion: Conclusion,
  facts: { base: ArmResult; learned: ArmResult; difference: Measure; rows: readonly Row[] },
): string {
  const { base, learned, difference, rows } = facts;
  const side = ({ firstAttempt, label }: ArmResult): string =>
    `${percent(firstAttempt.value)} with ${label.toLowerCase()}`;
  const [low, high] = difference.interval.map(signedPoints);
  const tokens = learned.perTask.tokens?.change;
  const opening =
    (conclusion === 'no-measurable-difference' && byTokens(tokens, difference)) ||
    OPENINGS[conclusion];
  return (
    `${opening}: on ${count(rows.length, 'sealed task')}, first attempts passed ` +
    `${side(learned)} and ${side(base)}, a difference of ${signedPoints(difference.value)} points ` +
    `(95% interval ${low} to ${high}).${tokens ? ` Tokens a task changed by ${changeWithin(tokens)}.` : ''}`
  );
}

/** A smaller change is left to the figures. */
const NOTABLE_CHANGE = 0.1;
/** So is one that may have been paid for with this many passes, or have bought them. */
const NOTABLE_DIFFERENCE = 0.1;

function byTokens(change: Measure | null | undefined, passing: Measure): string | undefined {
  if (!change || Math.abs(change.value) < NOTABLE_CHANGE) return undefined;
  if (Math.sign(change.value) * passing.value >= NOTABLE_DIFFERENCE) return undefined;
  const [low, high] = change.interval;
  if (high < 0) return 'Fewer tokens, and no measurable difference in passing';
  return low > 0 ? 'More tokens, and no measurable difference in passing' : undefined;
}
