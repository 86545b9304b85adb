import * as z from 'zod';
import { firstOfEach } from '../collections';
import type { Config } from '../config';
import { failureKind } from '../failures';
import { weightedOrder, type Random } from '../random';

/** A task that was set once and can be set again, for as long as its snapshot is in the cache. */
const pastTask = z.object({
  key: z.string(),
  request: z.string(),
  snapshot: z.string(),
  targets: z.array(z.string()),
  /** The id of a practice task, which is set again from its own record. */
  practice: z.string().optional(),
});

/** A first attempt that fell short. */
const failure = z.object({
  task: pastTask,
  instruction: z.string(),
  diff: z.string(),
  failures: z.string(),
  reward: z.number(),
  /** The files that it was shown at first. */
  sent: z.array(z.string()).optional(),
  /** The diff that solved the task, where one is known. */
  fix: z.string().optional(),
});

export const replayBufferSchema = z.object({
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
