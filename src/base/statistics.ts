export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Zero for no values. */
export function mean(values: readonly number[]): number {
  return values.length === 0 ? 0 : sum(values) / values.length;
}

export function centred(values: readonly number[]): number[] {
  const centre = mean(values);
  return values.map((value) => value - centre);
}

export function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((total, value, index) => total + value * (b[index] ?? 0), 0);
}

/** The population standard deviation. */
export function spread(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

/** Each reward against its group's, in units of the group's spread; `undefined` when all are equal. */
export function advantages(rewards: readonly number[]): number[] | undefined {
  const [centre, unit] = [mean(rewards), spread(rewards)];
  // Equal fractions can leave a spread of rounding error.
  return unit < 1e-9 ? undefined : rewards.map((reward) => (reward - centre) / unit);
}

export function softmax(values: readonly number[], temperature: number): number[] {
  const top = Math.max(...values);
  const powers = values.map((value) => Math.exp((value - top) / temperature));
  const total = sum(powers);
  return powers.map((power) => power / total);
}

/**
 * The exact one-sided paired test: the chance of a sum this large if each difference were as
 * likely to have the other sign. Differences count to two decimals.
 */
export function signFlipPValue(differences: readonly number[]): number {
  const steps = differences.map((difference) => Math.round(difference * 100));
  let chances = new Map([[0, 1]]);
  for (const step of steps) {
    const next = new Map<number, number>();
    for (const [total, chance] of chances) {
      for (const reached of [total + step, total - step]) {
        next.set(reached, (next.get(reached) ?? 0) + chance / 2);
      }
    }
    chances = next;
  }
  const observed = sum(steps);
  return sum([...chances].filter(([total]) => total >= observed).map(([, chance]) => chance));
}
