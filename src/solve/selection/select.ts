/** Chooses among the candidates by what has been found of them. It runs nothing itself. */
import { patchKey } from '../../base/patch';
import { tampers } from '../../testing/test-run';
import type { Loss, SelectionStep } from '../runs/selection';
import {
  compareRewards,
  linesIn,
  wholePatchOf,
  type Objection,
  type ScoredAttempt,
} from '../scoring/attempt';

/** A candidate's best attempt. */
export interface Finalist {
  readonly index: number;
  readonly attempt: ScoredAttempt;
}

interface Step {
  readonly name: SelectionStep;
  /** Those with the fewest go on. */
  readonly faults: (attempt: ScoredAttempt) => number;
  readonly reason: (attempt: ScoredAttempt) => string;
}

function byObjections(name: SelectionStep, ...kinds: Objection['by'][]): Step {
  const objectionsTo = ({ objections }: ScoredAttempt): Objection[] =>
    objections.filter(({ by }) => kinds.includes(by));
  return {
    name,
    faults: (attempt) => objectionsTo(attempt).reduce((sum, { weight = 1 }) => sum + weight, 0),
    reason: (attempt) =>
      objectionsTo(attempt)
        .map(({ title }) => title)
        .join('; '),
  };
}

const STEPS: readonly Step[] = [
  {
    name: 'protection',
    faults: ({ withheld }) => Number(tampers(withheld)),
    reason: () => 'it changed protected files',
  },
  byObjections('tests', 'own-tests', 'rival-tests'),
  byObjections('checks', 'checks'),
  byObjections('review', 'review'),
  {
    name: 'proof',
    faults: ({ newTests }) => (newTests?.red.length ? 0 : 1),
    reason: () => 'it adds no test that shows its change',
  },
  { name: 'size', faults: ({ patch }) => linesIn(patch), reason: () => 'it changes more code' },
];

/** The candidates that share the best reward, if that is worth having. */
export function finalistsAmong(best: readonly (ScoredAttempt | undefined)[]): Finalist[] {
  const tested = best.flatMap((attempt, index) =>
    attempt && attempt.verdict !== 'unsolved' ? { index, attempt } : [],
  );
  const [top] = tested.toSorted((a, b) => compareRewards(a.attempt, b.attempt));
  return tested.filter(({ attempt }) => attempt.reward === top?.attempt.reward);
}

/** Takes the steps in order, up to but without `before`. The first of those left is the winner. */
export function select(
  finalists: readonly Finalist[],
  { before }: { readonly before?: SelectionStep } = {},
): { left: Finalist[]; losses: Loss[] } {
  let left = [...finalists];
  const losses: Loss[] = [];

  for (const { name, faults, reason } of STEPS) {
    if (name === before) break;
    const fewest = Math.min(...left.map(({ attempt }) => faults(attempt)));
    const losers = left.filter(({ attempt }) => faults(attempt) > fewest);
    for (const { index, attempt } of losers) {
      losses.push({ candidate: index, step: name, reason: reason(attempt) });
    }
    left = left.filter((finalist) => !losers.includes(finalist));
  }
  return { left, losses };
}

export function keyOf({ attempt }: Finalist): string {
  return patchKey(wholePatchOf(attempt));
}
