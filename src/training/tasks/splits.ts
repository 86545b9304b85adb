import { seededRandom } from '../../base/random';
import { SPLITS, type Recipe, type Split } from './task';

export const SHARES: Record<Split, number> = { train: 0.5, validation: 0.15, sealed: 0.35 };

/** A function's name without its file, so that moving it to another changes no split. */
export function subjectOf({ name, parent }: { name: string; parent?: string }): string {
  return parent ? `${parent}.${name}` : name;
}

/**
 * It depends on nothing but the name. So a clone that mines months later, with other tasks, still
 * seals nothing that was practised on.
 */
export function splitOf(subject: string): Split {
  const draw = seededRandom(`split:${subject}`)();
  if (draw < SHARES.train) return 'train';
  return draw < SHARES.train + SHARES.validation ? 'validation' : 'sealed';
}

/** The split that all of these are in, if there is one. */
export function commonSplit(subjects: readonly string[]): Split | undefined {
  return SPLITS.find((split) => subjects.every((subject) => splitOf(subject) === split));
}

/** Whether the two would put one function into two splits. */
export function clash(one: Recipe, other: Recipe): boolean {
  return one.split !== other.split && one.subjects.some((name) => other.subjects.includes(name));
}

/** Of two tasks that clash, the earlier stays. */
export function withoutClashes<Task extends Recipe>(tasks: readonly Task[]): Task[] {
  const kept: Task[] = [];
  for (const task of tasks) if (!kept.some((earlier) => clash(earlier, task))) kept.push(task);
  return kept;
}
