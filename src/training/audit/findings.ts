/** From an audit's record to its answer. */
import { mean } from '../../base/statistics';
import { count, listSome } from '../../base/text/text';
import { percent, signedPoints, whyUnfinished } from '../figures';
import { changeOf, differenceOf } from '../measures';
import type { AuditRecord, AuditRollout } from '../records';
import type { Audit, Comparison, WholeFile } from './audit';
import { verdictsOn } from './verdicts';
import { headlineOf } from './wording';

/** With fewer, a rule must be worth some 25 points to show. */
const ENOUGH_TASKS = 20;

type Played = readonly AuditRollout[];

/** The tasks that have had all their rollouts, and whether any is still to come. */
export function progressOf(record: AuditRecord): { played: Played[]; isFinished: boolean } {
  const playable = record.tasks.filter((task) => record.rollouts[task] !== null);
  const played = playable
    .map((task) => record.rollouts[task] ?? [])
    .filter((rollouts) => rollouts.length === record.candidates);
  return { played, isFinished: played.length === playable.length };
}

/** An unfinished audit gives no verdicts: whoever stops at a lucky moment would get false ones. */
export function auditOf(record: AuditRecord): Audit {
  const { ruleFile: file, shard, missingShards } = record;
  const { played, isFinished } = progressOf(record);
  const stoppedByCap = isFinished ? null : (record.stoppedByCap ?? null);
  const whole = isFinished && played.length > 0 && !shard ? wholeFileIn(played) : null;

  const hasTooFew = whole !== null && played.length < ENOUGH_TASKS;
  const unplayed = record.tasks.filter((task) => record.rollouts[task] === null).length;
  const caveats = [
    hasTooFew &&
      `Too few tasks: with ${played.length}, only a very large effect can show. Mine more, for at least ${ENOUGH_TASKS}.`,
    unplayed > 0 && `${count(unplayed, 'task')} could not be played, and went unmeasured.`,
    missingShards.length > 0 && `Shards are missing: ${missingShards.join(', ')}.`,
    ...(whole ? [...record.remarks, ...caveatsOn(whole, { record, played })] : []),
  ].filter((caveat) => typeof caveat === 'string');

  function noAnswer(): string {
    const share = `${played.length} of ${count(record.tasks.length, 'task')}`;
    if (!isFinished)
      return `${whyUnfinished(stoppedByCap)} With ${share} played, the audit of ${file} has no answer yet.`;
    if (!shard) return `No task could be played, so the audit of ${file} has no answer.`;
    return `Shard ${shard.index} of ${shard.of} has played ${share}. The answer comes when the shards are joined.`;
  }

  return {
    status: isFinished ? 'finished' : 'unfinished',
    ruleFile: file,
    message: whole ? sentence(whole, { file, tasks: played.length }) : noAnswer(),
    stoppedByCap,
    caveats,
    remedies: hasTooFew ? [{ kind: 'mine' }] : [],
    at: record.startedAt,
    model: record.model,
    tasks: played.length,
    plannedTasks: record.tasks.length,
    candidates: record.candidates,
    whole,
    rules: whole ? verdictsOn(record.rules, played) : [],
    proposal: null,
    usage: record.usage,
  };
}

function wholeFileIn(played: readonly Played[]): WholeFile {
  function sides(figure: (rollout: AuditRollout) => number): [number[], number[]] {
    const side = (arm: AuditRollout['arm']): number[] =>
      played.map((rollouts) => mean(rollouts.filter((one) => one.arm === arm).map(figure)));
    return [side('whole'), side('none')];
  }

  function spending(figure: (rollout: AuditRollout) => number | null): Comparison | null {
    const [whole, none] = sides((rollout) => figure(rollout) ?? NaN);
    const change = [...whole, ...none].some(Number.isNaN) ? null : changeOf(none, whole);
    return change && { withFile: mean(whole), without: mean(none), change };
  }

  const [whole, none] = sides(({ passed }) => Number(passed));
  const change = differenceOf(whole.map((rate, task) => rate - (none[task] ?? 0)));
  return {
    passRate: { withFile: mean(whole), without: mean(none), change },
    tokens: spending(({ tokens }) => tokens),
    cost: spending(({ cost }) => cost),
  };
}

function sentence(whole: WholeFile, { file, tasks }: { file: string; tasks: number }): string {
  const { passRate, tokens, cost } = whole;
  const points = passRate.change;
  const rounded = (amount: number): string => Math.round(amount).toLocaleString('en-US');
  const dollars = (amount: number): string =>
    `$${amount < 0.1 ? amount.toPrecision(2) : amount.toFixed(2)}`;
  const changeIn = ({ change: { value, interval } }: Comparison): string =>
    `${signedPoints(value)}%, from ${interval.map((end) => `${signedPoints(end)}%`).join(' to ')}`;

  const figures = [
    `passed ${percent(passRate.withFile)} with it and ${percent(passRate.without)} without ` +
      `(${signedPoints(points.value)} points, 95% interval ${points.interval.map(signedPoints).join(' to ')})`,
    tokens &&
      `took ${rounded(tokens.withFile)} tokens against ${rounded(tokens.without)} (${changeIn(tokens)})`,
    cost && `cost ${dollars(cost.withFile)} against ${dollars(cost.without)} (${changeIn(cost)})`,
  ].filter((figure) => figure !== null);
  const headline = headlineOf({ ruleFile: file, whole });
  return `${headline}: on ${count(tasks, 'task')}, candidates ${new Intl.ListFormat('en-GB').format(figures)}.`;
}

function caveatsOn(
  { passRate, tokens, cost }: WholeFile,
  { record, played }: { record: AuditRecord; played: readonly Played[] },
): (string | false)[] {
  const isWithheld = (id: string): boolean =>
    played.flat().some(({ arm, rules }) => arm === 'whole' && !rules.includes(id));
  const withheld = record.rules.filter(({ id }) => isWithheld(id)).map(({ line }) => `${line}`);

  return [
    withheld.length > 0 &&
      `Some tasks were played without the rules that quote their answer or name newer code (line ${listSome(withheld, 8)}).`,
    played.flat().every(({ passed }) => !passed) &&
      'No candidate passed: the tasks are too hard for this model.',
    passRate.without > 0.9 &&
      'The model solves nearly every task unaided, so a rule can help only by saving tokens.',
    played.flat().every((rollout) => rollout.tokens === 0) &&
      `${record.model} reports no tokens, so only passing counts.`,
    tokens !== null &&
      !cost &&
      played.flat().some((rollout) => rollout.cost === null) &&
      `The price of ${record.model} is unknown, so cost is left out.`,
  ];
}
