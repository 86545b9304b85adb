import { noTasks } from '../resumable';
import type { TrainingCall } from '../ports';
import type { PracticeTask } from '../tasks/task';
import { tasksFor } from '../tasks/tasks';

/** The sealed ones are left out, since an audit leads to a decision. */
export async function tasksToAudit(
  call: TrainingCall,
): Promise<{ tasks: PracticeTask[]; remarks: string[] }> {
  const all = await tasksFor(call);
  const tasks = all.filter(({ split }) => split !== 'sealed');
  if (tasks.length === 0) throw noTasks('train', all);
  return { tasks, remarks: [] };
}
