/** Which rules each rollout of a task is given. */
import { Fault } from '../../base/fault';
import { shuffled, type Random } from '../../base/random';

/** Two with the whole file and none, and six with halves of it. */
export const DEFAULT_ROLLOUTS = 8;
const FEWEST_ROLLOUTS = 4;
const PAIRS_FOR_EACH_WHOLE = 4;

export interface Draw {
  /** Its number within the task, which holds when an audit is resumed. */
  readonly place: number;
  readonly arm: 'whole' | 'none' | 'half';
  readonly rules: readonly string[];
}

export function checkRollouts(rollouts: number): void {
  if (rollouts >= FEWEST_ROLLOUTS && rollouts % 2 === 0) return;
  throw new Fault(
    'usage',
    `An audit compares candidates in pairs, and cannot do with ${rollouts} for each task.`,
    `Give an even number, of ${FEWEST_ROLLOUTS} or more.`,
  );
}

/**
 * A foldover design. One rollout of a pair gets each rule on the toss of a coin, and the other gets
 * the rest. So every pair tells of every rule, and two rules that only work together cancel out of
 * every other rule's effect.
 */
export function drawRules(
  rules: readonly string[],
  { rollouts, random }: { readonly rollouts: number; readonly random: Random },
): Draw[] {
  const pairs = rollouts / 2;
  const wholePairs = Math.max(1, Math.round(pairs / PAIRS_FOR_EACH_WHOLE));

  const draws = Array.from({ length: pairs }).flatMap((_, pair): Omit<Draw, 'place'>[] => {
    if (pair < wholePairs) {
      return [
        { arm: 'whole', rules },
        { arm: 'none', rules: [] },
      ];
    }
    const heads = rules.filter(() => random() < 0.5);
    return [
      { arm: 'half', rules: heads },
      { arm: 'half', rules: rules.filter((rule) => !heads.includes(rule)) },
    ];
  });
  // Whoever starts first pays for the cold cache.
  return shuffled(draws, random).map((draw, place) => ({ ...draw, place }));
}
