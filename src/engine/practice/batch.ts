/** One step of training: groups → proposals → consolidation → validation → the library. */
import { lessonId } from '../../core/lesson-file';
import { settled } from '../../core/practice/pending';
import type { Outcome, Rewards } from '../../core/practice/records';
import type { Batch } from '../../core/practice/schedule';
import { batchName } from '../../core/practice/steps';
import { seededRandom } from '../../core/random';
import type { Call } from '../call';
import { dropDuplicates, reconcile } from './consolidate';
import { ENDS, saveWork, workOf, type Course } from './course';
import { exercise, reflectAfter } from './exercise';
import { holding } from './holding';
import { admit } from './validation';

const NOT_PLAYED: Rewards = { first: [], final: [] };

/** Each piece is saved as it is finished, and skipped when the batch is resumed. */
export async function playBatch(course: Course, batch: Batch): Promise<Outcome> {
  const { call, journal } = course;
  // Reflection writes here, so that all candidates of the batch meet the library as it was.
  const proposing = holding(call, {
    read: () => workOf(course).proposed,
    write: (proposed) => journal.amend({ current: { ...workOf(course), proposed } }),
  });

  await reflectIfDue(course, proposing);
  for (const id of batch.tasks.filter((one) => !(one in workOf(course).groups))) {
    // A fault may be the endpoint's, so a task is given up only once a later one gets through.
    if (await playTask(course, batch, id))
      await giveUp(course, batch.tasks.slice(0, batch.tasks.indexOf(id)));
    await reflectIfDue(course, proposing);
  }
  await giveUp(course, batch.tasks);

  if (!workOf(course).consolidated) await consolidate(course, proposing);
  const outcome = workOf(course).outcome ?? (await admit(course));
  await saveWork(course, { outcome });
  return outcome;
}

/** Those of these tasks that have no group get no other try. */
async function giveUp(course: Course, tasks: readonly string[]): Promise<void> {
  const { groups } = workOf(course);
  const unplayed = tasks.filter((id) => !(id in groups)).map((id) => [id, NOT_PLAYED] as const);
  if (unplayed.length > 0)
    await saveWork(course, { groups: { ...groups, ...Object.fromEntries(unplayed) } });
}

/** Whether the model played it. */
async function playTask(course: Course, batch: Batch, id: string): Promise<boolean> {
  const { call, journal, models, patience } = course;
  const [place, size] = [batch.tasks.indexOf(id), batch.tasks.length];
  course.report(`task ${place + 1} of ${size}`, (ENDS.groups * place) / size);

  const task = course.tasks.find((one) => one.id === id);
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
    await saveWork(course, { groups: { ...workOf(course).groups, [id]: rewards }, unreflected });
  }

  await (task ? patience.solver(`Task ${id}`, play) : play());
  return (workOf(course).groups[id] ?? NOT_PLAYED) !== NOT_PLAYED;
}

async function reflectIfDue(course: Course, proposing: Call): Promise<void> {
  const { journal, models, patience } = course;
  const { unreflected } = workOf(course);
  const task = course.tasks.find(({ id }) => id === unreflected?.task);
  if (!unreflected || !task) return;

  const { seed, steps } = journal.read();
  const random = seededRandom(`${seed} ${steps.length} reflection ${task.id}`);
  await patience.reflector('A reflection', () =>
    reflectAfter({ ...proposing, random }, unreflected, { task, models }),
  );
  await saveWork(course, { unreflected: undefined });
}

async function consolidate(course: Course, proposing: Call): Promise<void> {
  const { call, journal, models, patience } = course;
  course.report('consolidating', ENDS.groups);
  const proposed = workOf(course).proposed.lessons.map(lessonId);
  const proposals = { proposed, barred: journal.read().rolledBack };

  if (proposed.length > 0) {
    await dropDuplicates(proposing, proposals);
    await patience.reflector('A consolidation', () =>
      reconcile(proposing, proposals, models.reflector),
    );
  }
  const library = await call.ports.store.library();
  await saveWork(course, {
    proposed: settled(library, workOf(course).proposed),
    consolidated: true,
  });
}
