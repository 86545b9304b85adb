import type { LearningPorts } from '../../learning/ports';
import type { Call } from '../../solve/call';
import type { ConfirmingHost } from '../confirmation';
import type { TaskStore } from './task-store';

export interface TaskPorts extends LearningPorts {
  readonly tasks: TaskStore;
}

export type TaskCall = Call<TaskPorts, ConfirmingHost>;
