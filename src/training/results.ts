/** Which records are results, and which are only work towards one. */
import { NO_USAGE, totalTokens } from '../models/usage';
import type { Audit } from './audit/audit';
import { progressOf } from './audit/findings';
import { evaluationOf } from './conclusion';
import type { Evaluation } from './evaluation';
import { whyUnfinished } from './figures';
import type { PracticeRecord } from './records';
import { isFinished, rewardsOf } from './steps';
import type { Training } from './training';

export interface Results {
  readonly training: Training | null;
  readonly evaluation: Evaluation | null;
  readonly audit: Audit | null;
}

/** The latest finished training, evaluation and audit, and beside them any later one that has no result. */
export interface Practice extends Results {
  readonly unfinished: Results;
}

/** One whose every task failed has come to its end too, but has nothing to show. */
export function isResult(record: PracticeRecord): boolean {
  if (record.kind === 'evaluation') return evaluationOf(record).conclusion !== null;
  if (record.kind === 'audit') {
    const progress = progressOf(record);
    return progress.isFinished && progress.played.length > 0;
  }
  return isFinished(record) && record.steps.some(({ tasks }) => tasks > 0);
}

/** An agent may report no tokens, so its work counts as well. */
export function holdsWork(record: PracticeRecord): boolean {
  if (totalTokens(record.usage) > 0) return true;
  if (record.kind === 'evaluation') return Object.values(record.scores).some(Boolean);
  if (record.kind === 'audit') return Object.values(record.rollouts).some(Boolean);
  return [...record.steps, rewardsOf(record.current)].some(({ tasks }) => tasks > 0);
}

/** What is known of a command that a cap stopped before it had chosen its tasks. */
export interface Unstarted {
  readonly stoppedByCap: string;
  readonly at: string;
}

export function unstartedTraining({ stoppedByCap, at }: Unstarted): Training {
  return { ...unstarted(stoppedByCap), startedAt: at, plannedSteps: 0, steps: [] };
}

export function unstartedEvaluation(
  { stoppedByCap, at }: Unstarted,
  settings: Pick<Evaluation, 'candidates' | 'goal'>,
): Evaluation {
  return {
    ...unstarted(stoppedByCap),
    ...settings,
    conclusion: null,
    lessonsChanged: false,
    caveats: [],
    remedies: [],
    at,
    tasks: 0,
    plannedTasks: 0,
    arms: [],
  };
}

export function unstartedAudit(
  { stoppedByCap, at }: Unstarted,
  settings: Pick<Audit, 'ruleFile' | 'candidates'>,
): Audit {
  const nothing = { whole: null, rules: [], proposal: null, caveats: [], remedies: [] };
  return { ...unstarted(stoppedByCap), ...settings, ...nothing, at, tasks: 0, plannedTasks: 0 };
}

function unstarted(
  stoppedByCap: string,
): Pick<Training, 'status' | 'message' | 'stoppedByCap' | 'model' | 'usage'> {
  const message = `${whyUnfinished(stoppedByCap)} It had not yet come to a task.`;
  return { status: 'unfinished', message, stoppedByCap, model: '', usage: NO_USAGE };
}
