/** The tasks on which rules are tried. */
import type { TrainingCall } from '../ports';
import { noTasks, tasksAskedFor, type PracticeRequest } from '../resumable';
import { DEFAULT_TASK_COUNT } from '../tasks/mine';
import type { PracticeTask } from '../tasks/task';
import { tasksFor } from '../tasks/tasks';

const NO_REPLAYS =
  'These were not replay tasks, and are easier than real work. A rule may do more than they show.';

/** The sealed ones are left out, since an audit leads to a decision. */
export async function tasksToAudit(
  call: TrainingCall,
  request: PracticeRequest,
): Promise<{ tasks: PracticeTask[]; remarks: string[] }> {
  const isUnsealed = ({ split }: PracticeTask): boolean => split !== 'sealed';
  const asked = await minedIfNeeded(call, { ...request, sources: request.sources ?? ['replay'] });
  // A history that gives no replay task still leaves the other kinds.
  const all = request.sources || asked.some(isUnsealed) ? asked : await tasksFor(call);

  const tasks = all.filter(isUnsealed);
  if (tasks.length === 0) throw noTasks('train', all);
  return { tasks, remarks: tasks.some(({ source }) => source === 'replay') ? [] : [NO_REPLAYS] };
}

/** If mining is stopped, it goes on next time. */
async function minedIfNeeded(
  call: TrainingCall,
  request: PracticeRequest,
): Promise<PracticeTask[]> {
  const { tasks: store } = call.ports;
  const wanted = request.mine ?? DEFAULT_TASK_COUNT;
  let begun: Promise<void> | undefined;

  // Mining turns to the model at the first commit worth trying. Without one, there is nothing to resume.
  const connect: TrainingCall['connect'] = () =>
    (begun ??= store.setUnfinished(true)).then(call.connect);

  const mine = (await store.isUnfinished()) ? wanted : request.mine;
  const tasks = await tasksAskedFor({ ...call, connect }, { ...request, mine });
  if (begun) await store.setUnfinished(false);
  return tasks;
}
