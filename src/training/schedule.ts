import { Fault } from '../base/fault';
import { shortHash } from '../base/hash';
import { seededRandom, shuffled } from '../base/random';

/** One of `of` machines that share the work; `index` counts from 1. */
export interface Shard {
  readonly index: number;
  readonly of: number;
}

const MOST_SHARDS = 64;

export function checkShard({ index, of }: Shard): void {
  if (Number.isInteger(index) && index >= 1 && index <= of && of <= MOST_SHARDS) return;
  throw new Fault(
    'usage',
    `There is no shard ${index}/${of}.`,
    `Count from 1, as in 1/4 to 4/4. The limit is ${MOST_SHARDS} shards.`,
  );
}

/**
 * The tasks that this machine takes, out of at most `most` on all machines. Each task's shard
 * follows from its id alone, so machines whose lists differ still never share one.
 */
export function shareOf<Task extends { readonly id: string }>(
  tasks: readonly Task[],
  { shard, most }: { readonly shard?: Shard; readonly most?: number },
): Task[] {
  const place = ({ id }: Task, salt: string): number => parseInt(shortHash(salt + id, 8), 16);
  return tasks
    .toSorted((a, b) => place(a, 'order') - place(b, 'order'))
    .slice(0, most)
    .filter((task) => !shard || place(task, 'shard') % shard.of === shard.index - 1);
}

export interface Batch {
  readonly epoch: number;
  readonly tasks: readonly string[];
}

/**
 * Each epoch meets every task once, in batches as even as can be. Replay tasks come last and oldest
 * first, since one is given only what was learned before its commit. The others are shuffled.
 */
export function batchesOf(
  tasks: readonly { readonly id: string; readonly date?: string }[],
  options: { readonly epochs: number; readonly batchSize: number; readonly seed: number },
): Batch[] {
  const perEpoch = Math.ceil(tasks.length / options.batchSize);
  const startOf = (batch: number): number => Math.ceil((batch * tasks.length) / perEpoch);
  const timeOf = ({ date }: (typeof tasks)[number]): number => (date ? Date.parse(date) : 0);

  return Array.from({ length: options.epochs }, (_, index) => index + 1).flatMap((epoch) => {
    const order = shuffled(tasks, seededRandom(`${options.seed} epoch ${epoch}`))
      .sort((a, b) => timeOf(a) - timeOf(b))
      .map(({ id }) => id);
    return Array.from({ length: perEpoch }, (_, batch) => ({
      epoch,
      tasks: order.slice(startOf(batch), startOf(batch + 1)),
    }));
  });
}

/** After an epoch's last step, and after every so many. Steps count from 1. */
export function isEvolutionDue(batches: readonly Batch[], step: number, every: number): boolean {
  return batches[step]?.epoch !== batches[step - 1]?.epoch || step % every === 0;
}
