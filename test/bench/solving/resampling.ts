/**
 * Plain resampling, paired with a solve: it has the same first attempts, and where none of them
 * passed, fresh ones in place of the repairs.
 */
import { mean, sum } from '../../../src/base/statistics';

export const tokensOf = (candidates) => sum(candidates.map(({ tokens }) => tokens));

export const needsRepair = ({ candidates }) =>
  candidates.length > 0 && candidates.every(({ firstReward }) => firstReward !== 1);

export const isRight = ({ winner, candidates }) => Number(candidates[winner]?.right ?? false);

/** The solve as it would have been with no repairs. */
export function firstAttempts({ winner, candidates }) {
  const passed = candidates.filter(({ firstReward }) => firstReward === 1);
  const [shortest] = passed.toSorted((a, b) => a.diff.length - b.diff.length);
  const chosen = passed.includes(candidates[winner]) ? candidates[winner] : shortest;

  // A solve does not tell a first attempt's tokens from its repairs', so its siblings stand in.
  const unrepaired = candidates.filter(({ attempt }) => attempt === 1).map(({ tokens }) => tokens);
  return { right: Number(chosen?.right ?? false), tokens: mean(unrepaired) * candidates.length };
}

/** With at most `most` of the fresh attempts, taken in order until one passes. */
export function resampled({ run, fresh }, most: number) {
  if (!needsRepair(run)) return firstAttempts(run);

  const hit = fresh.slice(0, most).findIndex(({ reward }) => reward === 1);
  // Here the fresh attempts stand in for the first ones' tokens.
  const typical = mean(fresh.filter(({ reward }) => reward !== null).map(({ tokens }) => tokens));
  return {
    right: Number(fresh[hit]?.right ?? false),
    tokens: typical * run.candidates.length + tokensOf(fresh.slice(0, hit < 0 ? most : hit + 1)),
  };
}
