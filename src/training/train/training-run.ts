import type { Connection } from '../../models/model';
import type { FailureLimit } from '../failure-limit';
import type { TrainingCall } from '../ports';
import type { BatchWork, TrainingRecord } from '../records';
import type { Journal } from '../resumable';
import type { PracticeTask } from '../tasks/task';

/** What the parts of one training step work with. */
export interface TrainingRun {
  readonly call: TrainingCall;
  readonly journal: Journal<TrainingRecord>;
  readonly models: Omit<Connection, 'close'>;
  readonly tasks: readonly PracticeTask[];
  readonly validation: readonly PracticeTask[];
  /** The two may be different models, and one's good health says nothing of the other's. */
  readonly failureLimit: Record<'solver' | 'reflector', FailureLimit>;
  /** `done` is the part of the step that is behind it, unless this work may take any time. */
  readonly report: (what: string, done?: number) => void;
}

/** How far into a step's time each of its parts ends, roughly. */
export const ENDS = { groups: 0.65, validation: 0.9 };

export function workOf({ journal }: TrainingRun): BatchWork {
  return journal.read().current;
}

export function saveWork(trainingRun: TrainingRun, change: Partial<BatchWork>): Promise<void> {
  return trainingRun.journal.save({ current: { ...workOf(trainingRun), ...change } });
}
