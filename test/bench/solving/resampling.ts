/**
 * Plain resampling, paired with a solve: it has the same first attempts, and where none of them
 * passed, fresh ones in place of the repairs.
 */
import { mean, sum } from '../../../src/core/statistics';

export const tokensOf = (candidates) => sum(candidates.map(({ tokens }) => tokens));

export const needsRepair = ({ candidates }) =>
  candidates.length > 0 && candidates.every(({ firstReward }) => firstReward !== 1);

export const isRight = ({ winner, candidates }) => Number(candidates[winner]?.right ?? false);

/** With at most `most` of the fresh attempts, taken in order until one passes. */
export function resampled({ run, fresh }, most: number) {
  if (!needsRepair(run)) return { right: isRight(run), tokens: tokensOf(run.candidates) };

  const hit = fresh.slice(0, most).findIndex(({ reward }) => reward === 1);
  // A solve does not tell its first attempts' tokens from its repairs', but fresh ones cost the same.
  const typical = mean(fresh.filter(({ reward }) => reward !== null).map(({ tokens }) => tokens));
  return {
    right: Number(fresh[hit]?.right ?? false),
    tokens: typical * run.candidates.length + tokensOf(fresh.slice(0, hit < 0 ? most : hit + 1)),
  };
}
