/** Setting a task whose answer is known, and playing it with nobody watching. */
import type { Secret } from '../library/answers';
import type { Model } from '../models/model';
import type { PreparedTask } from '../solve/candidates/prepared-task';
import { prepareTask } from '../solve/unattended';
import type { TaskCall } from './tasks/ports';
import { withStage } from './tasks/stage';
import type { PracticeTask } from './tasks/task';
import { listTasks } from './tasks/tasks';

/** `undefined` when the task can no longer be set. */
export function withPreparedTask<Result>(
  call: TaskCall,
  { task, model }: { readonly task: PracticeTask; readonly model: Model },
  work: (prepared: PreparedTask, secret: Secret) => Promise<Result>,
): Promise<Result | undefined> {
  return withStage(call, task, async ({ testbed, key, reference }) => {
    const prepared = await prepareTask(call, { testbed, task: task.request, model });
    return work(prepared, { key, reference, isEarlier: testbed.replay?.isEarlier });
  });
}

export async function withPracticeTask<Result>(
  call: TaskCall,
  { id, model }: { readonly id: string; readonly model: Model },
  work: (prepared: PreparedTask, secret: Secret) => Promise<Result>,
): Promise<Result | undefined> {
  const task = (await listTasks(call.ports)).find((known) => known.id === id);
  return task && withPreparedTask(call, { task, model }, work);
}
