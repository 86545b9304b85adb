import { configSchema } from '../../core/config';
import { populationOf, withStatus } from '../../core/instructions/population';
import { unstartedTraining } from '../../core/practice/results';
import { isEvolutionDue, shareOf, type Batch } from '../../core/practice/schedule';
import { NO_WORK, rewardsOf, trainingOf } from '../../core/practice/steps';
import type { Training } from '../../core/practice/training';
import { seededRandom } from '../../core/random';
import type { PracticeTask, Split } from '../../core/tasks/task';
import { addUsage, NO_USAGE, usageSince } from '../../core/usage';
import { requireReflector } from '../agent/reflector';
import type { Host } from '../api';
import type { Call } from '../call';
import { evolveIn } from '../learning/evolve';
import { shelfOf, sizeOf } from '../learning/shelf';
import { prune, tendPopulation } from '../learning/upkeep';
import type { Ports } from '../ports';
import { checkAmount } from '../solve/request';
import { tasksFor } from '../tasks/api';
import type { ShardFile, TrainRequest } from './api';
import { playBatch } from './batch';
import { ENDS, type Course } from './course';
import { confirmWorkload } from './estimate';
import { holding } from './holding';
import { patienceOf } from './patience';
import { journalOf, paceOf, quietly, unlessCapped, untilSpent, withPractice } from './sitting';
import { planTraining, resumed, resumes, workLeft } from './training-plan';

export async function train(
  ports: Ports,
  request: TrainRequest,
  host: Host,
): Promise<Training & ShardFile> {
  const limits = configSchema.shape.practice.unwrap().shape;
  checkAmount('epochs', request.epochs, limits.epochs);
  checkAmount('tasks in a batch', request.batchSize, limits.batchSize);

  return withPractice({ ports, request, host }, (call) =>
    unlessCapped(call, practise(call, request), unstartedTraining),
  );
}

async function practise(outer: Call, request: TrainRequest): Promise<Training & ShardFile> {
  const { ports, host } = outer;
  const last = await ports.practice.read('training', request.shard);
  const unfinished = last && resumes(last, request) ? last : undefined;
  // A wrong key should not have to wait for mining.
  const models = await outer.connect();
  requireReflector(models);
  const tasks = await tasksFor(outer);
  const model = models.solver.name;
  const begun = unfinished
    ? resumed(unfinished, { tasks, model })
    : await planTraining(outer, { request, tasks, model, last });

  const journal = journalOf(outer, begun, (record) =>
    host.emit({ type: 'training', training: trainingOf(record) }),
  );
  const { candidates, repairs, shard } = begun;
  const own = { ...quietly(outer), config: { ...outer.config, candidates, repairs } };
  const call = shard
    ? holding(own, { read: () => journal.read().held, write: (held) => journal.amend({ held }) })
    : own;

  const inSplit = (split: Split): PracticeTask[] => tasks.filter((task) => task.split === split);
  const validation = shareOf(inSplit('validation'), {
    most: call.config.practice.validationTasks,
  });
  const workload = {
    tasks: inSplit('train'),
    model: models.solver,
    ...workLeft(call, begun, inSplit('validation').length),
  };
  await confirmWorkload(call, workload);

  const pace = paceOf(outer);
  const patience = { solver: patienceOf(call), reflector: patienceOf(call) };
  await untilSpent(journal, async () => {
    for (const batch of begun.batches.slice(begun.steps.length)) {
      const [step, steps] = [journal.read().steps.length, begun.batches.length];
      const report: Course['report'] = (what, done) =>
        pace(`Step ${step + 1} of ${steps}, ${what}`, (step + done) / steps);
      const course = {
        call,
        journal,
        models,
        tasks: inSplit('train'),
        validation,
        patience,
        report,
      };
      await takeStep(course, batch, inSplit('validation'));
    }
  });
  return {
    ...trainingOf(journal.read()),
    ...(shard && { file: ports.practice.fileOf('training', shard) }),
  };
}

async function takeStep(
  course: Course,
  batch: Batch,
  heldOut: readonly PracticeTask[],
): Promise<void> {
  const { call, journal, models } = course;
  const outcome = await playBatch(course, batch);
  const pruned = await prune(call);
  await tendPopulation(call);

  const { steps, batches, evolves, seed } = journal.read();
  const step = steps.length + 1;
  const { instructions: config } = call.config;
  const isDue = isEvolutionDue(batches, step, config.evolveEvery);
  const population = populationOf(await call.ports.store.library(), config);
  // A group has room for only one child on trial.
  if (evolves && isDue && withStatus(population, 'trial').length === 0) {
    course.report('evolving an instruction', ENDS.validation);
    await course.patience.reflector('An evolution', async () => {
      const random = seededRandom(`${seed} evolution ${step}`);
      const evolution = await evolveIn({ ...call, random }, { models, validation: heldOut });
      if (evolution) call.host.emit({ type: 'notice', text: evolution.message });
    });
  }

  const librarySize = sizeOf(shelfOf(await call.ports.store.library()));
  const { current, usage } = journal.read();
  const taken = {
    step,
    epoch: batch.epoch,
    ...rewardsOf(current),
    ...outcome,
    learned: [...outcome.learned, ...pruned],
    librarySize,
    usage: usageSince(steps.map((one) => one.usage).reduce(addUsage, NO_USAGE), usage),
  };
  await journal.save({ steps: [...steps, taken], current: NO_WORK });
}
