import { seededRandom } from '../../base/random';
import { evolveIn } from '../../learning/evolution/evolve';
import { prune, tendPopulation } from '../../learning/upkeep';
import { configSchema } from '../../library/config';
import { populationOf, withStatus } from '../../library/instructions/population';
import { lessonIndexOf, sizeOf } from '../../library/lessons/lesson-index';
import { requireReflector } from '../../models/reflector';
import { addUsage, NO_USAGE, usageSince } from '../../models/usage';
import { checkAmount } from '../../solve/request';
import { confirmWorkload } from '../estimate';
import { failureLimitOf } from '../failure-limit';
import type { Host, TrainingCall, TrainingPorts } from '../ports';
import { unstartedTraining } from '../results';
import {
  journalOf,
  paceOf,
  quietly,
  tasksAskedFor,
  unlessCapped,
  untilSpent,
  withPractice,
  type ShardFile,
} from '../resumable';
import { isEvolutionDue, shareOf, type Batch } from '../schedule';
import { NO_WORK, rewardsOf, trainingOf } from '../steps';
import type { PracticeTask, Split } from '../tasks/task';
import type { Training } from '../training';
import { playBatch } from './batch';
import { holding } from './holding';
import { planTraining, resumed, resumes, workLeft, type TrainRequest } from './training-plan';
import type { TrainingRun } from './training-run';

/** Resumes unfinished training. A spent budget leaves it unfinished. */
export async function train(
  ports: TrainingPorts,
  request: TrainRequest,
  host: Host,
): Promise<Training & ShardFile> {
  checkTrainRequest(request);
  return withPractice({ ports, request, host }, (call) =>
    unlessCapped(call, practise(call, request), unstartedTraining),
  );
}

export function checkTrainRequest({ epochs, batchSize }: TrainRequest): void {
  const limits = configSchema.shape.practice.unwrap().shape;
  checkAmount('epochs', epochs, limits.epochs);
  checkAmount('tasks in a batch', batchSize, limits.batchSize);
}

export async function practise(
  outer: TrainingCall,
  request: TrainRequest,
): Promise<Training & ShardFile> {
  const { ports, host } = outer;
  const last = await ports.practice.read('training', request.shard);
  const unfinished = last && resumes(last, request) ? last : undefined;
  // A wrong key should not have to wait for mining.
  const models = await outer.connect();
  requireReflector(models);
  const tasks = await tasksAskedFor(outer, request);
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
  const failureLimit = { solver: failureLimitOf(call), reflector: failureLimitOf(call) };
  await untilSpent(journal, async () => {
    for (const batch of begun.batches.slice(begun.steps.length)) {
      const [step, steps] = [journal.read().steps.length, begun.batches.length];
      const report: TrainingRun['report'] = (what, done) =>
        pace(
          `Step ${step + 1} of ${steps}, ${what}`,
          done === undefined ? done : (step + done) / steps,
        );
      const trainingRun = {
        call,
        journal,
        models,
        tasks: inSplit('train'),
        validation,
        failureLimit,
        report,
      };
      await takeStep(trainingRun, batch, inSplit('validation'));
    }
  });
  return {
    ...trainingOf(journal.read()),
    ...(shard && { file: ports.practice.fileOf('training', shard) }),
  };
}

async function takeStep(
  trainingRun: TrainingRun,
  batch: Batch,
  heldOut: readonly PracticeTask[],
): Promise<void> {
  const { call, journal, models } = trainingRun;
  const outcome = await playBatch(trainingRun, batch);
  const pruned = await prune(call);
  await tendPopulation(call);

  const { steps, batches, evolves, seed } = journal.read();
  const step = steps.length + 1;
  const { instructions: config } = call.config;
  const isDue = isEvolutionDue(batches, step, config.evolveEvery);
  const population = populationOf(await call.ports.store.library(), config);
  // A group has room for only one child on trial.
  if (evolves && isDue && withStatus(population, 'trial').length === 0) {
    trainingRun.report('evolving an instruction');
    await trainingRun.failureLimit.reflector('An evolution', async () => {
      const random = seededRandom(`${seed} evolution ${step}`);
      const evolution = await evolveIn({ ...call, random }, { models, validation: heldOut });
      if (evolution) call.host.emit({ type: 'notice', text: evolution.message });
    });
  }

  const librarySize = sizeOf(lessonIndexOf(await call.ports.store.library()));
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
