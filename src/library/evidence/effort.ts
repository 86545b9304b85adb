import { mean } from '../../base/statistics';

/** What a candidate spent. A figure is 0 where an agent does not report it. */
export interface Effort {
  readonly steps: number;
  readonly tokens: number;
}

const EFFORT_FIGURES = ['steps', 'tokens'] as const;

export function passingEffortOf(
  candidate: Partial<Effort> & { readonly reward: number },
): Effort | undefined {
  const { reward, steps = 0, tokens = 0 } = candidate;
  return reward === 1 && steps + tokens > 0 ? { steps, tokens } : undefined;
}

/**
 * The efforts of one task's candidates on a logarithmic scale, centred on their mean. Steps and
 * tokens count alike, and a figure that any of them lacks is left out.
 */
function relativeEfforts(efforts: readonly Effort[]): number[] {
  const known = EFFORT_FIGURES.filter((figure) => efforts.every((effort) => effort[figure] > 0));
  const logs = efforts.map((effort) => mean(known.map((figure) => Math.log(effort[figure]))));
  const centre = mean(logs);
  return logs.map((log) => log - centre);
}

/**
 * From -0.5 for a candidate that spent much more than the others to 0.5 for one that spent much
 * less, so that half the effort weighs as much as a pass against a failure.
 */
export function thriftOf(efforts: readonly Effort[]): number[] {
  return relativeEfforts(efforts).map((log) => Math.max(-0.5, Math.min(0.5, -log / Math.LN2)));
}

/** In fewer steps, a candidate has only made its change and said so. */
const FEWEST_WITH_SEARCHING = 3;

export function hadToFindOut({ steps }: Effort): boolean {
  return steps >= FEWEST_WITH_SEARCHING;
}

export function tookDetour({ steps }: Effort): boolean {
  return steps > FEWEST_WITH_SEARCHING;
}

/** Twice the steps or tokens is well past the usual noise. */
export function tookFarLonger(slow: Effort, quick: Effort): boolean {
  return (
    hadToFindOut(slow) &&
    EFFORT_FIGURES.some((figure) => quick[figure] > 0 && slow[figure] >= 2 * quick[figure])
  );
}
