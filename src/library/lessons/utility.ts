import { centred, dot } from '../../base/statistics';
import type { Experiment } from './trials';

export interface Estimate {
  readonly utility: number;
  readonly interval: readonly [number, number];
}

/** The pull toward zero, worth two groups of four in which a lesson made no difference. */
const RIDGE = 2;
/** Until there are data, rewards are taken to be as noisy as a coin. */
const PRIOR_VARIANCE = 0.25;
const PRIOR_WEIGHT = 4;
export const Z_90 = 1.645;

/** One subject's row of the normal equations. */
interface Term {
  effect: number;
  withReward: number;
  withSelf: number;
  readonly withOthers: Map<Term, number>;
}

/**
 * A ridge regression of reward on the lessons that a candidate had, both centred within the group.
 * Centring removes the task's difficulty; the regression parts lessons that shared a half.
 */
export function estimateUtilities(experiments: readonly Experiment[]): Map<string, Estimate> {
  const terms = new Map<string, Term>();
  const termOf = (subject: string): Term => {
    const term = terms.get(subject) ?? {
      effect: 0,
      withReward: 0,
      withSelf: 0,
      withOthers: new Map(),
    };
    terms.set(subject, term);
    return term;
  };

  let squares = 0;
  let freedom = 0;
  for (const { rewards, arms } of experiments) {
    const outcome = centred(rewards);
    const columns = arms.map(({ subject, had }) => ({
      term: termOf(subject),
      values: centred(had.map(Number)),
    }));
    for (const { term, values } of columns) {
      term.withReward += dot(values, outcome);
      term.withSelf += dot(values, values);
      for (const other of columns.filter((column) => column.term !== term)) {
        const before = term.withOthers.get(other.term) ?? 0;
        term.withOthers.set(other.term, before + dot(values, other.values));
      }
    }
    squares += dot(outcome, outcome);
    freedom += rewards.length - 1;
  }
  solve([...terms.values()]);

  // All spread within groups counts as noise, which errs toward wide intervals.
  const variance = (squares + PRIOR_VARIANCE * PRIOR_WEIGHT) / (freedom + PRIOR_WEIGHT);
  const estimateOf = ({ effect, withSelf }: Term): Estimate => {
    const margin = Z_90 * Math.sqrt(variance / (withSelf + RIDGE));
    const interval = [Math.max(-1, effect - margin), Math.min(1, effect + margin)] as const;
    return { utility: effect, interval };
  };
  return new Map([...terms].map(([subject, term]) => [subject, estimateOf(term)]));
}

/** Gauss-Seidel: few lessons ever meet, so the system is sparse and settles in a few sweeps. */
function solve(terms: readonly Term[]): void {
  for (let sweep = 0, moved = 1; sweep < 200 && moved > 1e-7; sweep++) {
    moved = 0;
    for (const term of terms) {
      let unexplained = term.withReward;
      for (const [other, overlap] of term.withOthers) unexplained -= overlap * other.effect;
      const effect = unexplained / (term.withSelf + RIDGE);
      moved = Math.max(moved, Math.abs(effect - term.effect));
      term.effect = effect;
    }
  }
}
