import type { LearningPorts } from '../../learning/ports';
import type { Call } from '../../solve/call';
import type { History } from '../../workspace/history';
import type { TaskStore } from './task-store';

export interface TaskPorts extends LearningPorts {
  readonly tasks: TaskStore;
  readonly history: History;
}

export type TaskCall = Call<TaskPorts>;
