/** From the record of training to its steps, as they are shown. */
import { shortHash } from '../base/hash';
import { mean, signFlipPValue, sum } from '../base/statistics';
import { count } from '../base/text/text';
import { whyUnfinished } from './figures';
import { NOTHING_PENDING } from './pending';
import type { BatchWork, TrainingRecord } from './records';
import type { Training, TrainingStep } from './training';

export const NO_WORK: BatchWork = {
  groups: {},
  proposed: NOTHING_PENDING,
  consolidated: false,
  gains: {},
};

export function isFinished({ steps, batches }: TrainingRecord): boolean {
  return steps.length >= batches.length;
}

/** What the evidence calls the batch that is under way. */
export function batchName({ startedAt, seed, shard, steps }: TrainingRecord): string {
  return `practice-${shortHash(JSON.stringify([startedAt, seed, shard]), 8)}-${steps.length + 1}`;
}

export function rewardsOf(
  work: BatchWork,
): Pick<TrainingStep, 'tasks' | 'rollouts' | 'meanReward' | 'bestReward' | 'passRate'> {
  const groups = Object.values(work.groups).filter(({ first }) => first.length > 0);
  const first = groups.flatMap((group) => group.first);
  return {
    tasks: groups.length,
    rollouts: first.length,
    meanReward: mean(groups.map(({ final }) => mean(final))),
    bestReward: mean(groups.map(({ final }) => Math.max(...final))),
    passRate: mean(first.map((reward) => Number(reward === 1))),
  };
}

/** The one-sided paired test, on the gains that a batch's changes made on validation tasks. */
export function doesHarm(gains: readonly number[], alpha: number): boolean {
  return mean(gains) < 0 && signFlipPValue(gains.map((gain) => -gain)) <= alpha;
}

export function trainingOf(record: TrainingRecord): Training {
  const { startedAt, model, batches, steps, usage } = record;
  return {
    status: isFinished(record) ? 'finished' : 'unfinished',
    message: describe(record),
    stoppedByCap: isFinished(record) ? null : (record.stoppedByCap ?? null),
    startedAt,
    model,
    plannedSteps: batches.length,
    steps,
    usage,
  };
}

function describe(record: TrainingRecord): string {
  const { steps, batches, shard, current, remarks = [] } = record;
  if (!isFinished(record)) {
    const done = Object.keys(current.groups).length;
    const why = whyUnfinished(record.stoppedByCap ?? null);
    return `${why} Training has done ${steps.length} of ${count(batches.length, 'step')}, and ${count(done, 'task')} of the next.`;
  }
  const changes = sum(steps.map(({ learned, rolledBack }) => (rolledBack ? 0 : learned.length)));
  const undone = steps.filter(({ rolledBack }) => rolledBack).length;
  const rollouts = sum(steps.map((step) => step.rollouts));
  return [
    `${count(rollouts, 'rollout')} on training tasks in ${count(steps.length, 'step')} made ${count(changes, 'change')} to the lessons.`,
    undone > 0 && `${count(undone, 'step')} did harm on validation tasks, and left none.`,
    ...remarks,
    shard && `This is shard ${shard.index} of ${shard.of}: the library changes when it is joined.`,
  ]
    .filter(Boolean)
    .join(' ');
}
