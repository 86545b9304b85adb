/** What training and evaluation share: a long call that keeps its place. */
import { Fault } from '../base/fault';
import { whole } from '../base/settings-values';
import { count } from '../base/text/text';
import { configSchema } from '../library/config';
import type { Budget } from '../models/meter';
import { addUsage } from '../models/usage';
import { withCall } from '../solve/call';
import { checkAmount } from '../solve/request';
import type { Host, TrainingCall, TrainingPorts } from './ports';
import type { PracticeRecord } from './records';
import { holdsWork, type Unstarted } from './results';
import { checkShard, type Shard } from './schedule';
import { DEFAULT_TASK_COUNT, mineTasks, MOST_TASKS } from './tasks/mine';
import type { MinedSource, PracticeTask, Split } from './tasks/task';
import { listTasks, tasksFor } from './tasks/tasks';

export interface PracticeRequest {
  /** The most tasks to use, over all shards. */
  readonly tasks?: number;
  /** Only tasks of these sources are used, and mined. */
  readonly sources?: readonly MinedSource[];
  /** How many such tasks to have, before the work begins. */
  readonly mine?: number;
  readonly candidates?: number;
  readonly repairs?: number;
  readonly shard?: Shard;
  readonly seed?: number;
  /** Begins again, though earlier work is unfinished. */
  readonly restart?: boolean;
  readonly budget?: Budget;
}

export interface ShardFile {
  /** What a shard has to hand to `join`. */
  readonly file?: string;
}

export async function withPractice<Result>(
  { ports, request, host }: { ports: TrainingPorts; request: PracticeRequest; host: Host },
  work: (call: TrainingCall) => Promise<Result>,
): Promise<Result> {
  const { candidates, repairs, tasks, shard, budget } = request;
  checkAmount('candidates', candidates, configSchema.shape.candidates);
  checkAmount('repairs', repairs, configSchema.shape.repairs);
  if (tasks === 0) throw new Fault('usage', 'The number of tasks cannot be 0.', 'Give 1 or more.');
  checkAmount('tasks to mine', request.mine, whole(1, MOST_TASKS).default(DEFAULT_TASK_COUNT));
  if (shard) checkShard(shard);
  return ports.practice.alone(shard, () => withCall({ ports, host, budget }, work));
}

/** It mines when it is asked for more tasks than there are, or there are none. */
export async function tasksAskedFor(
  call: TrainingCall,
  { sources, mine }: PracticeRequest,
): Promise<PracticeTask[]> {
  if (!sources && mine === undefined) return tasksFor(call);
  const isAskedFor = (task: PracticeTask): boolean =>
    sources?.some((source) => source === task.source) ?? true;

  const known = await listTasks(call.ports);
  const own = known.filter(isAskedFor);
  if (own.length >= (mine ?? 1)) return own;

  const others = known.length - own.length;
  await mineTasks(call, { sources, count: others + (mine ?? DEFAULT_TASK_COUNT) });
  call.signal.throwIfAborted();
  return (await listTasks(call.ports)).filter(isAskedFor);
}

/** Hundreds of tasks would each report their steps, and say the same things. */
export function quietly(call: TrainingCall): TrainingCall {
  const said = new Set<string>();
  const emit: Host['emit'] = (event) => {
    if (event.type === 'usage') return call.host.emit(event);
    if (event.type !== 'notice' || said.has(event.text)) return;
    said.add(event.text);
    call.host.emit(event);
  };
  return { ...call, host: { ...call.host, emit } };
}

/**
 * Reports progress. The time left comes from the pace of this call, not of one that it resumes.
 * Work of unknown length gives no fraction, and gets no estimate.
 */
export function paceOf({ host, ports }: TrainingCall): (what: string, fraction?: number) => void {
  let start: { at: number; fraction: number } | undefined;
  return (what, fraction) => {
    if (fraction === undefined) return host.emit({ type: 'progress', progress: { what } });
    const at = ports.now().getTime();
    start ??= { at, fraction };
    const made = fraction - start.fraction;
    const secondsLeft = made > 0 ? ((at - start.at) / 1000 / made) * (1 - fraction) : undefined;
    host.emit({ type: 'progress', progress: { what, fraction, secondsLeft } });
  };
}

export interface Journal<Kept extends PracticeRecord> {
  read(): Kept;
  /** Changes it in memory, to be saved with the next finished piece of work. */
  amend(change: Partial<Kept>): void;
  save(change?: Partial<Kept>): Promise<void>;
}

export function journalOf<Kept extends PracticeRecord>(
  { ports, meter }: TrainingCall,
  begun: Kept,
  onSave: (record: Kept) => void,
): Journal<Kept> {
  let record = begun;
  const read = (): Kept => ({ ...record, usage: addUsage(begun.usage, meter.usage()) });
  const amend = (change?: Partial<Kept>): void => void (record = { ...record, ...change });
  return {
    read,
    amend,
    async save(change) {
      amend(change);
      // A false start must not take the place of work that can be resumed. A shard owes its file.
      if (record.shard ?? holdsWork(read())) await ports.practice.write(read());
      onSave(read());
    },
  };
}

/** A spent budget is an ordinary end. However the work ends, what it has cost is saved. */
export async function untilSpent(
  journal: Pick<Journal<PracticeRecord>, 'save'>,
  work: () => Promise<void>,
): Promise<void> {
  let stoppedByCap: string | undefined;
  try {
    await journal.save({ stoppedByCap });
    await work();
  } catch (error) {
    stoppedByCap = capIn(error);
  } finally {
    await journal.save({ stoppedByCap });
  }
}

/** The time can also run out in mining or the baseline, before there is a record to save. */
export function unlessCapped<Result>(
  { ports }: TrainingCall,
  work: Promise<Result>,
  unstarted: (facts: Unstarted) => Result,
): Promise<Result> {
  const at = ports.now().toISOString();
  return work.catch((error: unknown) => unstarted({ stoppedByCap: capIn(error), at }));
}

/** Throws any error that is not a cap's. */
function capIn(error: unknown): string {
  if (error instanceof Fault && error.kind === 'budget') return error.reason;
  throw error;
}

export function noTasks(split: Split, tasks: readonly PracticeTask[]): Fault {
  return new Fault(
    'usage',
    `This repository has ${count(tasks.length, 'practice task')}, and none in the ${split} split.`,
    'Mine more, or add tasks of your own.',
    [{ kind: 'mine' }],
  );
}
