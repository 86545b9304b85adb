import { sum } from '../../base/statistics';
import { count } from '../../base/text/text';
import type { TaskCall } from './ports';
import { SPLITS, TASK_SOURCES, type PracticeTask, type TaskSource } from './task';
import type { Rejection } from './trial';

/** Why mining stopped. `fruitless`: many ideas in a row were rejected. */
export type Ending = 'enough' | 'exhausted' | 'fruitless' | 'out-of-time';

/** After so many in a row, the tests probably do not load the code that is being broken. */
export const MOST_MISSES = 40;

/** Tells the host how far mining has come, from the number of tasks that there are. */
export function paceOf(
  { ports, host }: TaskCall,
  { kept: keptAtStart, count }: { readonly kept: number; readonly count: number },
): (kept: number) => void {
  const start = ports.now().getTime();
  return (kept) => {
    const [found, seconds] = [kept - keptAtStart, (ports.now().getTime() - start) / 1000];
    const secondsLeft = found > 0 ? (seconds / found) * (count - kept) : undefined;
    const progress = { what: 'Mining tasks', fraction: kept / count, secondsLeft };
    host.emit({ type: 'progress', progress });
  };
}

export interface Attempted {
  readonly source: TaskSource;
  readonly rejection?: Rejection;
  readonly ms: number;
}

/** What one source gave in one go at mining. */
export interface SourceYield {
  readonly source: TaskSource;
  readonly tried: number;
  readonly kept: number;
  readonly seconds: number;
  readonly rejected: Partial<Record<Rejection, number>>;
}

export function yieldOf(attempts: readonly Attempted[]): SourceYield[] {
  return TASK_SOURCES.flatMap((source) => {
    const own = attempts.filter((attempt) => attempt.source === source);
    if (own.length === 0) return [];

    const rejected: SourceYield['rejected'] = {};
    for (const { rejection } of own)
      if (rejection) rejected[rejection] = (rejected[rejection] ?? 0) + 1;
    const kept = own.filter(({ rejection }) => !rejection).length;
    const seconds = Math.round(sum(own.map(({ ms }) => ms)) / 100) / 10;
    return [{ source, tried: own.length, kept, seconds, rejected }];
  });
}

const ENDINGS: Record<Ending, string> = {
  enough: '',
  exhausted: 'There is nothing more to try.',
  fruitless:
    'Mining stopped after many rejections in a row. Check that the tests load the source and not a build of it, or mine again to go on.',
  'out-of-time': 'A cap was reached. Mine again to go on.',
};

export function summarizeMining(mining: {
  readonly tasks: readonly PracticeTask[];
  readonly sources: readonly SourceYield[];
  readonly ending: Ending;
  readonly seconds: number;
}): string {
  const { tasks, sources, ending, seconds } = mining;
  const added = sum(sources.map(({ kept }) => kept));
  return `${describeSplits(tasks)} Added ${added} in ${seconds} s. ${ENDINGS[ending]}`.trim();
}

export function describeSplits(tasks: readonly PracticeTask[]): string {
  const sizes = SPLITS.map(
    (split) => `${tasks.filter((task) => task.split === split).length} ${split}`,
  );
  return `${count(tasks.length, 'task')}: ${sizes.join(', ')}.`;
}
