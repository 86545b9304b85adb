/** A batch's proposals reach the library only if they do no harm on tasks that did not prompt them. */
import { seededRandom } from '../../base/random';
import { mean } from '../../base/statistics';
import { compareSides } from '../../learning/evolution/replay';
import { ORIGINAL } from '../../library/instructions/built-in';
import { lessonIndexOf, type LessonIndex } from '../../library/lessons/lesson-index';
import { record } from '../../library/record';
import { chooseLessons } from '../../solve/choose-lessons';
import { changesIn, withPending } from '../pending';
import { withPreparedTask } from '../prepare-task';
import type { BatchResult } from '../records';
import { doesHarm } from '../steps';
import type { PracticeTask } from '../tasks/task';
import { ENDS, saveWork, workOf, type TrainingRun } from './training-run';

export async function admit(trainingRun: TrainingRun): Promise<BatchResult> {
  const { call, journal } = trainingRun;
  const { proposed } = workOf(trainingRun);
  const library = await call.ports.store.library();
  const learned = changesIn(library, proposed);
  if (learned.length === 0) return { learned, validationGain: null, rolledBack: false };

  const gains = await gainsBetween(
    [library, withPending(library, proposed)].map(lessonIndexOf),
    trainingRun,
  );
  const rolledBack = doesHarm(gains, call.config.practice.rollbackAlpha);
  if (rolledBack) {
    const wordings = proposed.lessons.map(({ text }) => text);
    journal.amend({ rolledBack: [...journal.read().rolledBack, ...wordings] });
  } else {
    const { lessons: addLessons, events } = proposed;
    await record(call.ports, () => ({ addLessons, events, share: true }));
  }
  return { learned, validationGain: gains.length > 0 ? mean(gains) : null, rolledBack };
}

async function gainsBetween(
  lessonIndexes: readonly LessonIndex[],
  trainingRun: TrainingRun,
): Promise<number[]> {
  const { validation, failureLimit } = trainingRun;
  for (const [place, task] of validation.entries()) {
    if (task.id in workOf(trainingRun).gains) continue;
    const done = ENDS.groups + ((ENDS.validation - ENDS.groups) * place) / validation.length;
    trainingRun.report(`validating on task ${place + 1} of ${validation.length}`, done);

    await failureLimit.solver(`Task ${task.id}`, async () => {
      const gain = (await gainOn(task, lessonIndexes, trainingRun)) ?? null;
      await saveWork(trainingRun, { gains: { ...workOf(trainingRun).gains, [task.id]: gain } });
    });
  }
  return Object.values(workOf(trainingRun).gains).filter((gain) => gain !== null);
}

/** The second library's reward less the first's; `undefined` where both give the same lessons. */
function gainOn(
  task: PracticeTask,
  lessonIndexes: readonly LessonIndex[],
  { call: shared, models, journal }: TrainingRun,
): Promise<number | undefined> {
  const { seed, steps } = journal.read();
  const call = { ...shared, random: seededRandom(`${seed} ${steps.length} ${task.id}`) };
  const { config, random } = call;

  return withPreparedTask(call, { task, model: models.solver }, async (prepared, { reference }) => {
    const instruction = config.instructions.enabled ? ORIGINAL : null;
    const sides = [];
    for (const lessonIndex of lessonIndexes) {
      const { settled, trials } = await chooseLessons(lessonIndex, prepared, { random, reference });
      sides.push({ lessons: [...settled, ...trials], instruction });
    }
    const [old = [], changed = []] = sides.map(({ lessons }) => lessons.map(({ id }) => id).sort());
    if (old.join() === changed.join()) return undefined;

    const samples = config.practice.validationSamples;
    const [before = 0, after = 0] = await compareSides(call, prepared, { sides, samples });
    return after - before;
  });
}
