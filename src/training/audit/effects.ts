/** What each rule does to one outcome, from rollouts that had random halves of the rules. */
import { centred, dot, sum } from '../../base/statistics';
import { studentQuantile } from '../measures';

export interface Observation {
  readonly rules: ReadonlySet<string>;
  readonly outcome: number;
}

/** The outcome with the rule, less that without it. */
export interface Effect {
  readonly value: number;
  readonly standardError: number;
  /** On how many tasks the two sides met. */
  readonly tasks: number;
}

/** With fewer, the spread between tasks is anyone's guess. */
const FEWEST_TASKS = 4;
/** An effect of so many standard errors is taken out of the noise in which the others are sought. */
const CLEAR = 2.5;
const SWEEPS = 4;

/** One task's rollouts, centred on their mean, which removes how hard the task is. */
interface Centred {
  readonly residuals: number[];
  readonly had: ReadonlyMap<string, readonly number[]>;
}

/**
 * A regression within tasks, with errors clustered by task. Rules are drawn independently, so each
 * can be judged alone, however many there are; only the clear ones are fitted together.
 *
 * `surprise` is a difference that one more task is taken to have shown. Without it, a few tasks
 * that happen to agree would leave no spread at all.
 */
export function effectsOf(
  rules: readonly string[],
  { tasks, surprise }: { tasks: readonly (readonly Observation[])[]; surprise: number },
): Map<string, Effect | undefined> {
  const data = tasks.map((rollouts): Centred => {
    const had = (rule: string): number[] => rollouts.map((one) => Number(one.rules.has(rule)));
    return {
      residuals: centred(rollouts.map(({ outcome }) => outcome)),
      had: new Map(rules.map((rule) => [rule, centred(had(rule))])),
    };
  });
  const effects = new Map<string, Effect | undefined>();
  const fitted = new Map<string, number>();

  function refit(rule: string, value: number): void {
    const change = value - (fitted.get(rule) ?? 0);
    fitted.set(rule, value);
    for (const { residuals, had } of change === 0 ? [] : data) {
      had.get(rule)?.forEach((x, at) => (residuals[at] = (residuals[at] ?? 0) - change * x));
    }
  }

  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const rule of rules) {
      refit(rule, 0);
      const effect = effectOf(rule, { data, surprise });
      effects.set(rule, effect);
      if (effect && Math.abs(effect.value) > CLEAR * effect.standardError)
        refit(rule, effect.value);
    }
  }
  return effects;
}

/** Half the width of the interval that reaches as far as `z` does on the normal curve. */
export function reachOf({ standardError, tasks }: Effect, z: number): number {
  return studentQuantile(tasks - 1, z) * standardError;
}

function effectOf(
  rule: string,
  { data, surprise }: { data: readonly Centred[]; surprise: number },
): Effect | undefined {
  const terms = data
    .map(({ residuals, had }) => {
      const x = had.get(rule) ?? [];
      return { score: dot(x, residuals), weight: dot(x, x) };
    })
    .filter(({ weight }) => weight > 0);
  const tasks = terms.length;
  if (tasks < FEWEST_TASKS) return undefined;

  const weight = sum(terms.map((term) => term.weight));
  const value = sum(terms.map(({ score }) => score)) / weight;
  const squares = sum(terms.map((term) => (term.score - value * term.weight) ** 2));
  const variance = (squares * tasks) / (tasks - 1) + ((surprise * weight) / tasks) ** 2;
  return { value, standardError: Math.sqrt(variance) / weight, tasks };
}
