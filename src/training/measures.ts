/** Rates and differences over tasks. The task is the unit, since its candidates fail together. */
import { mean, sum } from '../base/statistics';
import type { Measure } from './evaluation';

const Z = 1.959964;

/** Wilson's interval. It is a little wide when each task's figure is itself a mean. */
export function rateOf(byTask: readonly number[]): Measure {
  const [value, tasks] = [mean(byTask), byTask.length];
  if (tasks === 0) return { value, interval: [0, 1] };

  const shrink = 1 + Z ** 2 / tasks;
  const centre = (value + Z ** 2 / (2 * tasks)) / shrink;
  const reach = (Z * Math.sqrt((value * (1 - value)) / tasks + (Z / (2 * tasks)) ** 2)) / shrink;
  return { value, interval: [Math.max(0, centre - reach), Math.min(1, centre + reach)] };
}

/**
 * The paired t interval. The spread is taken as no less than one task going the other way would
 * make it, or a model that fails everywhere would show a difference of exactly zero.
 */
export function differenceOf(byTask: readonly number[]): Measure {
  const [value, tasks] = [mean(byTask), byTask.length];
  if (tasks < 2) return { value, interval: [-1, 1] };

  const squares = Math.max(1, sum(byTask.map((difference) => (difference - value) ** 2)));
  const reach = studentQuantile(tasks - 1) * Math.sqrt(squares / (tasks - 1) / tasks);
  return { value, interval: [Math.max(-1, value - reach), Math.min(1, value + reach)] };
}

/**
 * The change in the total, as a share: what the bill would show. Its interval is the paired t
 * interval of the ratio's logarithm, by the delta method. `null` when there is too little to compare.
 */
export function changeOf(before: readonly number[], after: readonly number[]): Measure | null {
  const [base, other, tasks] = [mean(before), mean(after), before.length];
  if (tasks < 2 || base <= 0 || other <= 0) return null;

  const squares = sum(before.map((one, task) => ((after[task] ?? 0) / other - one / base) ** 2));
  const reach = studentQuantile(tasks - 1) * Math.sqrt(squares / (tasks - 1) / tasks);
  const ratio = other / base;
  return { value: ratio - 1, interval: [ratio / Math.exp(reach) - 1, ratio * Math.exp(reach) - 1] };
}

/** The quantile of Student's t that matches `z` on the normal curve, by its series in 1/freedom. */
export function studentQuantile(freedom: number, z = Z): number {
  const terms = [
    z,
    (z ** 3 + z) / 4,
    (5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96,
    (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / 384,
  ];
  return sum(terms.map((term, power) => term / freedom ** power));
}

/** The chance that `drawn` of the attempts, taken without replacement, hold one that passed. */
export function chanceWithin(drawn: number, attempts: { passed: number; made: number }): number {
  let allFail = 1;
  for (let taken = 0; taken < drawn; taken++) {
    allFail *= Math.max(0, attempts.made - attempts.passed - taken) / (attempts.made - taken);
  }
  return 1 - allFail;
}
