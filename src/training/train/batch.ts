/** One step of training: groups → proposals → consolidation → validation → the library. */
import { seededRandom } from '../../base/random';
import { lessonId } from '../../library/lessons/lesson-file';
import { settled } from '../pending';
import type { TrainingCall } from '../ports';
import type { BatchResult, Rewards } from '../records';
import type { Batch } from '../schedule';
import { batchName } from '../steps';
import { dropDuplicates, reconcile } from './consolidate';
import { exercise, reflectAfter } from './exercise';
import { holding } from './holding';
import { ENDS, saveWork, workOf, type TrainingRun } from './training-run';
import { admit } from './validation';

const NOT_PLAYED: Rewards = { first: [], final: [] };

/** Each piece is saved as it is finished, and skipped when the batch is resumed. */
export async function playBatch(trainingRun: TrainingRun, batch: Batch): Promise<BatchResult> {
  const { call, journal } = trainingRun;
  // Reflection writes here, so that all candidates of the batch meet the library as it was.
  const proposing = holding(call, {
    read: () => workOf(trainingRun).proposed,
    write: (proposed) => journal.amend({ current: { ...workOf(trainingRun), proposed } }),
  });

  await reflectIfDue(trainingRun, proposing);
  for (const id of batch.tasks.filter((one) => !(one in workOf(trainingRun).groups))) {
    // A fault may be the endpoint's, so a task is given up only once a later one gets through.
    if (await playTask(trainingRun, batch, id))
      await giveUp(trainingRun, batch.tasks.slice(0, batch.tasks.indexOf(id)));
    await reflectIfDue(trainingRun, proposing);
  }
  await giveUp(trainingRun, batch.tasks);

  if (!workOf(trainingRun).consolidated) await consolidate(trainingRun, proposing);
  const outcome = workOf(trainingRun).outcome ?? (await admit(trainingRun));
  await saveWork(trainingRun, { outcome });
  return outcome;
}

/** Those of these tasks that have no group get no other try. */
async function giveUp(trainingRun: TrainingRun, tasks: readonly string[]): Promise<void> {
  const { groups } = workOf(trainingRun);
  const unplayed = tasks.filter((id) => !(id in groups)).map((id) => [id, NOT_PLAYED] as const);
  if (unplayed.length > 0)
    await saveWork(trainingRun, { groups: { ...groups, ...Object.fromEntries(unplayed) } });
}

/** Whether the model played it. */
async function playTask(trainingRun: TrainingRun, batch: Batch, id: string): Promise<boolean> {
  const { call, journal, models, failureLimit } = trainingRun;
  const [place, size] = [batch.tasks.indexOf(id), batch.tasks.length];
  trainingRun.report(`task ${place + 1} of ${size}`, (ENDS.groups * place) / size);

  const task = trainingRun.tasks.find((one) => one.id === id);
  const name = batchName(journal.read());
  const random = seededRandom(`${journal.read().seed} ${batch.epoch} ${id}`);

  async function play(): Promise<void> {
    const names = { batch: name, run: `${name}-${place + 1}` };
    const played = task && (await exercise({ ...call, random }, { task, models, ...names }));
    if (!played) {
      const text = `Task ${id} no longer fits the code or its tests, and is left out.`;
      call.host.emit({ type: 'notice', text });
    }
    const { rewards = NOT_PLAYED, unreflected } = played ?? {};
    await saveWork(trainingRun, {
      groups: { ...workOf(trainingRun).groups, [id]: rewards },
      unreflected,
    });
  }

  await (task ? failureLimit.solver(`Task ${id}`, play) : play());
  return (workOf(trainingRun).groups[id] ?? NOT_PLAYED) !== NOT_PLAYED;
}

async function reflectIfDue(trainingRun: TrainingRun, proposing: TrainingCall): Promise<void> {
  const { journal, models, failureLimit } = trainingRun;
  const { unreflected } = workOf(trainingRun);
  const task = trainingRun.tasks.find(({ id }) => id === unreflected?.task);
  if (!unreflected || !task) return;

  const { seed, steps } = journal.read();
  const random = seededRandom(`${seed} ${steps.length} reflection ${task.id}`);
  await failureLimit.reflector('A reflection', () =>
    reflectAfter({ ...proposing, random }, unreflected, { task, models }),
  );
  await saveWork(trainingRun, { unreflected: undefined });
}

async function consolidate(trainingRun: TrainingRun, proposing: TrainingCall): Promise<void> {
  const { call, journal, models, failureLimit } = trainingRun;
  trainingRun.report('consolidating', ENDS.groups);
  const proposed = workOf(trainingRun).proposed.lessons.map(lessonId);
  const proposals = { proposed, barred: journal.read().rolledBack };

  if (proposed.length > 0) {
    await dropDuplicates(proposing, proposals);
    await failureLimit.reflector('A consolidation', () =>
      reconcile(proposing, proposals, models.reflector),
    );
  }
  const library = await call.ports.store.library();
  await saveWork(trainingRun, {
    proposed: settled(library, workOf(trainingRun).proposed),
    consolidated: true,
  });
}
