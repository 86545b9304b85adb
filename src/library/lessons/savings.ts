/** What each lesson does to the effort of the candidates that pass. */
import { mean } from '../../base/statistics';
import { thriftOf, type Effort } from '../evidence/effort';
import type { Saving } from './lesson';
import { differencesIn, hasBothSides, type Experiment, type GroupExperiment } from './trials';
import { estimateUtilities } from './utility';

/** For each subject, its with-minus-without difference in thrift in each task, oldest first. */
export function thriftDifferencesIn(
  experiments: readonly GroupExperiment[],
): Map<string, number[]> {
  return differencesIn(amongPassers(experiments, thriftOf));
}

/** By subject. The regression is that of utility, on the logarithm of the figure. */
export function savingsIn(
  experiments: readonly GroupExperiment[],
  figure: keyof Effort,
): Map<string, Saving> {
  const logged = amongPassers(experiments, (efforts) =>
    efforts.map((effort) => Math.log(effort[figure])),
  ).filter(({ rewards }) => rewards.every(Number.isFinite));

  const logsWithout = new Map<string, number[]>();
  for (const { rewards: logs, arms } of logged) {
    for (const { subject, had } of arms) {
      if (!logsWithout.has(subject)) logsWithout.set(subject, []);
      logsWithout.get(subject)?.push(mean(logs.filter((_, index) => !had[index])));
    }
  }

  return new Map(
    [...estimateUtilities(logged)].map(([subject, { utility, interval }]) => {
      const without = logsWithout.get(subject) ?? [];
      const saving: Saving = {
        share: shareSaved(utility),
        interval: [shareSaved(interval[1]), shareSaved(interval[0])],
        usual: Math.exp(mean(without)),
        trials: without.length,
      };
      return [subject, saving];
    }),
  );
}

function shareSaved(changeInLog: number): number {
  return 1 - Math.exp(changeInLog);
}

/** The same experiments, with only those that passed, and a score of their efforts for a reward. */
function amongPassers(
  experiments: readonly GroupExperiment[],
  score: (efforts: readonly Effort[]) => number[],
): Experiment[] {
  return experiments
    .map(({ efforts, arms }) => ({
      rewards: score(efforts.filter((effort) => effort !== undefined)),
      arms: arms
        .map(({ subject, had }) => ({ subject, had: had.filter((_, index) => efforts[index]) }))
        .filter(hasBothSides),
    }))
    .filter(({ arms }) => arms.length > 0);
}
