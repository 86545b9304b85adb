/** Whether training goes on or begins, and what lies ahead of it. */
import { Fault } from '../../base/fault';
import { integerBelow } from '../../base/random';
import { sum } from '../../base/statistics';
import { STAGE } from '../../library/instructions/gate';
import { NO_USAGE } from '../../models/usage';
import type { Workload } from '../estimate';
import { isJoined, NOTHING_PENDING } from '../pending';
import type { TrainingCall } from '../ports';
import type { TrainingRecord } from '../records';
import { noTasks, type PracticeRequest } from '../resumable';
import { batchesOf, isEvolutionDue, shareOf } from '../schedule';
import { isFinished, NO_WORK } from '../steps';
import type { PracticeTask } from '../tasks/task';

export interface TrainRequest extends PracticeRequest {
  readonly epochs?: number;
  readonly batchSize?: number;
  /** `false` leaves the instructions' wording alone. */
  readonly evolve?: boolean;
}

const THEN = ', then ';

/** With no options given, any unfinished training is resumed. */
export function resumes(last: TrainingRecord, request: TrainRequest): boolean {
  const isBegun = last.steps.length + Object.keys(last.current.groups).length > 0;
  if (request.restart || !isBegun || isFinished(last)) return false;
  if (['', last.options].includes(optionsOf(request))) return true;
  throw new Fault(
    'usage',
    `An unfinished training had other options (${last.options || 'the defaults'}).`,
    'Leave the options out to resume it, or start over. What its finished steps learned stays.',
    [{ kind: 'restart-training' }],
  );
}

/** It names each model that has played. On another branch it would use its steps up on nothing. */
export function resumed(
  record: TrainingRecord,
  { tasks, model }: { readonly tasks: readonly PracticeTask[]; readonly model: string },
): TrainingRecord {
  const left = new Set(record.batches.slice(record.steps.length).flatMap((batch) => batch.tasks));
  if (!tasks.some(({ id }) => left.has(id))) {
    throw new Fault(
      'usage',
      'No task that the unfinished training has left fits the code as it is now.',
      'Go back to the branch that it began on, or start over. What its finished steps learned stays.',
      [{ kind: 'restart-training' }],
    );
  }
  const models = new Set([...record.model.split(THEN), model]);
  return { ...record, model: [...models].join(THEN) };
}

function optionsOf(request: TrainRequest): string {
  const { epochs, batchSize, tasks, candidates, repairs, seed, evolve } = request;
  const sources = request.sources?.join(' and ');
  const given = { epochs, 'batch size': batchSize, tasks, sources, candidates, repairs, seed };
  const said = Object.entries(given).flatMap(([name, value]) =>
    value === undefined ? [] : `${name} ${value}`,
  );
  return [...said, ...(evolve === false ? ['no evolution'] : [])].join(', ');
}

export async function planTraining(
  { ports, config, random }: TrainingCall,
  options: {
    readonly request: TrainRequest;
    readonly tasks: readonly PracticeTask[];
    readonly model: string;
    readonly last?: TrainingRecord;
  },
): Promise<TrainingRecord> {
  const { request, tasks, model, last } = options;
  const { shard, seed = integerBelow(2 ** 31, random) } = request;
  const { epochs = config.practice.epochs, batchSize = config.practice.batchSize } = request;
  const all = tasks.filter(({ split }) => split === 'train');
  if (all.length === 0) throw noTasks('train', tasks);

  const own = shareOf(all, { shard, most: request.tasks });
  const held = last?.held ?? NOTHING_PENDING;
  return {
    kind: 'training',
    startedAt: ports.now().toISOString(),
    seed,
    model,
    candidates: request.candidates ?? config.candidates,
    repairs: request.repairs ?? config.practice.repairs,
    shard,
    usage: NO_USAGE,
    options: optionsOf(request),
    // Daily work has room for one child on trial, and not for one from each shard.
    evolves: request.evolve !== false && config.instructions.enabled && (shard?.index ?? 1) === 1,
    batches: batchesOf(own, { epochs, batchSize, seed }),
    steps: [],
    current: NO_WORK,
    rolledBack: [],
    // The file that this replaces may be the only copy of what the shard learned before.
    held: isJoined(held, await ports.store.library()) ? NOTHING_PENDING : held,
  };
}

/** The most that is left: as if every batch proposed something, and every evolution had children. */
export function workLeft(
  { config }: TrainingCall,
  { batches, steps, current, evolves }: TrainingRecord,
  validationTasks: number,
): Pick<Workload, 'rollouts' | 'reflections'> {
  const { children, failuresShown, gateSamples, gateTasks, evolveEvery } = config.instructions;
  const { validationTasks: most, validationSamples } = config.practice;
  const left = batches.slice(steps.length);
  const groups = sum(left.map(({ tasks }) => tasks.length)) - Object.keys(current.groups).length;
  const evolutions = left.filter(
    (_, index) => evolves && isEvolutionDue(batches, steps.length + index + 1, evolveEvery),
  ).length;
  const atTheGate = Math.min(gateTasks, Math.max(STAGE, validationTasks));

  const rollouts =
    groups * config.candidates +
    left.length * Math.min(most, validationTasks) * 2 * validationSamples +
    evolutions * (children * failuresShown + atTheGate * 2 * gateSamples);
  return { rollouts, reflections: groups + left.length + evolutions };
}
