/** One figure for how well a candidate worked, by which instructions are compared. */
import { passingEffortOf, thriftOf } from '../evidence/effort';
import type { GroupEvent } from '../evidence/evidence';

export type Performance = Pick<
  GroupEvent['candidates'][number],
  'firstReward' | 'reward' | 'objections' | 'steps' | 'tokens'
>;

/** Either takes less from a pass than a failure would. */
const COST_OF_OBJECTIONS = 0.4;
const COST_OF_TWICE_THE_EFFORT = 0.4;

/**
 * For the candidates of one task: first-attempt reward, adjusted among those that passed for what
 * selection found and for effort. A strong model passes nearly always, and differs only in those.
 */
export function meritsOf(candidates: readonly Performance[]): number[] {
  const efforts = candidates.map(passingEffortOf);
  const passing = efforts.filter((effort) => effort !== undefined);
  const thrift = thriftOf(passing);

  return candidates.map(({ firstReward, reward, objections }, index) => {
    const effort = efforts[index];
    const saved = effort ? (thrift[passing.indexOf(effort)] ?? 0) : 0;
    const faults = reward === 1 && objections ? COST_OF_OBJECTIONS : 0;
    // To the hundredth, so that a few words more in a prompt decide nothing.
    return firstReward - faults + Math.round(100 * COST_OF_TWICE_THE_EFFORT * saved) / 100;
  });
}
