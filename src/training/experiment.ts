/** Training and then measuring, as one call under one budget. */
import { usageSince } from '../models/usage';
import { armsNamed } from './arms';
import { measure } from './evaluate/evaluate';
import { latestPractice } from './latest';
import type { Host, TrainingCall, TrainingPorts } from './ports';
import { unstartedTraining, type Results } from './results';
import { unlessCapped, withPractice } from './resumable';
import { checkTrainRequest, practise } from './train/train';
import type { TrainRequest } from './train/training-plan';
import type { Training } from './training';

/** Each further arm costs as much again. */
const ARMS = ['nothing', 'all'];

/** There is no evaluation while the training is unfinished. Called again, it resumes either. */
export async function trainAndEvaluate(
  ports: TrainingPorts,
  request: Omit<TrainRequest, 'shard'>,
  host: Host,
): Promise<Pick<Results, 'evaluation'> & { readonly training: Training }> {
  checkTrainRequest(request);

  return withPractice({ ports, request, host }, async (outer) => {
    let connection: ReturnType<TrainingCall['connect']> | undefined;
    const call = { ...outer, connect: () => (connection ??= outer.connect()) };

    const training =
      (request.restart ? undefined : await unmeasuredTraining(ports)) ??
      (await unlessCapped(call, practise(call, request), unstartedTraining));
    if (training.status !== 'finished') return { training, evaluation: null };

    const spent = call.meter.usage();
    const meter = { ...call.meter, usage: () => usageSince(spent, call.meter.usage()) };
    return { training, evaluation: await measure({ ...call, meter }, request, armsNamed(ARMS)) };
  });
}

async function unmeasuredTraining(ports: TrainingPorts): Promise<Training | undefined> {
  const { training, evaluation, unfinished } = await latestPractice(ports);
  if (!training || unfinished.training) return undefined;
  return evaluation && evaluation.at > training.startedAt ? undefined : training;
}
