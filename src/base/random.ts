import { shortHash } from './hash';

/** A number in [0, 1). Every random choice of a run is drawn from one of these. */
export type Random = () => number;

/** Hashing a counter is slow for a generator, but a run draws few numbers, and near seeds share nothing. */
export function seededRandom(seed: number | string): Random {
  let drawn = 0;
  return () => parseInt(shortHash(`${seed}:${drawn++}`, 12), 16) / 16 ** 12;
}

export function integerBelow(limit: number, random: Random): number {
  return Math.floor(random() * limit);
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

/** Half of the items. The odd one out joins on a coin's toss, so each item's chance is one half. */
export function randomHalf<T>(items: readonly T[], random: Random): Set<T> {
  const size = Math.floor(items.length / 2 + (random() < 0.5 ? 0.5 : 0));
  return new Set(shuffled(items, random).slice(0, size));
}

/** The items in the order of drawing them without replacement, by weight. */
export function weightedOrder<T>(
  items: readonly T[],
  weightOf: (item: T) => number,
  random: Random,
): T[] {
  return items
    .map((item) => ({ item, wait: -Math.log(1 - random()) / weightOf(item) }))
    .sort((a, b) => a.wait - b.wait)
    .map(({ item }) => item);
}
