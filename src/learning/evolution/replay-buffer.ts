import * as z from 'zod';
import { firstOfEach } from '../../base/collections';
import { weightedOrder, type Random } from '../../base/random';
import { openLocalRecord } from '../../base/store/local-record';
import { versionedFormat } from '../../base/store/versioned';
import type { Config } from '../../library/config';
import { failureKind } from '../../testing/failures';

/** The replay buffer. It holds code, so it stays in `.grpo/local/`. */
export interface ReplayStore {
  read(): Promise<ReplayBuffer>;
  update(change: (buffer: ReplayBuffer) => ReplayBuffer): Promise<void>;
}

/** A task that was set once and can be set again, for as long as its snapshot is in the cache. */
const pastTask = z.object({
  key: z.string(),
  request: z.string(),
  snapshot: z.string(),
  targets: z.array(z.string()),
  /** The id of a practice task, which is set again from its own record. */
  practice: z.string().optional(),
});

/** A first attempt that failed, met objections, or took needless effort. */
const failure = z.object({
  task: pastTask,
  instruction: z.string(),
  diff: z.string(),
  failures: z.string(),
  reward: z.number(),
  /** The files that it was shown at first. */
  sent: z.array(z.string()).optional(),
  /** Its steps, and those of the rival that was far quicker. */
  trajectory: z.string().optional(),
  quicker: z.string().optional(),
  /** The diff that solved the task, where one is known. */
  fix: z.string().optional(),
});

const replayBufferSchema = z.object({
  /** Oldest first. */
  failures: z.array(failure),
  /** Solved or not; the gate's held-out tasks come from here. */
  tasks: z.array(pastTask),
});

export type PastTask = z.output<typeof pastTask>;
export type Failure = z.output<typeof failure>;
export type ReplayBuffer = z.output<typeof replayBufferSchema>;

export function withRun(
  buffer: ReplayBuffer,
  run: { readonly task: PastTask; readonly failures: readonly Failure[] },
  config: Config['instructions'],
): ReplayBuffer {
  const others = buffer.tasks.filter(({ key }) => key !== run.task.key);
  return {
    failures: [...buffer.failures, ...run.failures].slice(-config.replayCapacity),
    tasks: [...others, run.task].slice(-config.replayCapacity),
  };
}

/**
 * Failures to evolve on: first those with a fix to set against them, the worst more often, and of
 * different kinds and tasks where possible.
 */
export function drawFailures(
  failures: readonly Failure[],
  config: Config['instructions'],
  random: Random,
): Failure[] {
  const priority = ({ reward }: Failure): number =>
    reward < config.lowReward ? config.lowRewardWeight : 1;
  const order = weightedOrder(failures, priority, random).sort(
    (a, b) => Number(!a.fix) - Number(!b.fix),
  );

  const ofNewTasks = firstOfEach(order, ({ task }) => task.key);
  const ofNewKinds = firstOfEach(ofNewTasks, (failure) => failureKind(failure.failures));
  const drawn = [...new Set([...ofNewKinds, ...ofNewTasks, ...order])];
  return drawn.slice(
    0,
    Math.min(config.failuresShown, Math.max(FEWEST_FAILURES, ofNewKinds.length)),
  );
}

/** From fewer than this, a pattern cannot be told from an accident. */
export const FEWEST_FAILURES = 3;

const EMPTY: ReplayBuffer = { failures: [], tasks: [] };

const FORMAT = versionedFormat<ReplayBuffer>({
  maxBytes: 128 * 2 ** 20,
  read: (file) => replayBufferSchema.safeParse(file).data,
  damaged: 'This is no replay buffer. Delete it.',
});

export function openReplayStore({ root }: { root: string }): ReplayStore {
  return openLocalRecord({ root, name: 'replay', format: FORMAT, empty: EMPTY });
}
