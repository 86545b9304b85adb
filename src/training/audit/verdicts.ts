/** From rollouts to a verdict on each rule. */
import { sum } from '../../base/statistics';
import { count } from '../../base/text/text';
import { percent, signedPoints } from '../figures';
import type { AuditRecord, AuditRollout } from '../records';
import type { AuditedRule, RuleEffect } from './audit';
import { effectsOf, reachOf, type Effect, type Observation } from './effects';

type Rule = AuditRecord['rules'][number];
type Ruling = Pick<AuditedRule, 'verdict' | 'decidedBy' | 'reason'>;

/** 2.5% on each of two outcomes: a useless rule is called helpful or harmful once in twenty. */
const Z = 2.241;
/** 0.1%. A rule that no task seems to touch on must not be cut over one of those false alarms. */
const Z_IF_UNEXERCISED = 3.291;
/** Nine times in ten in theory, and four in five in simulation, where other rules take some credit. */
const Z_POWER = 1.282;
/** A smaller change in tokens could be an error in our count of the rule's own. */
const LEAST_EFFORT = Math.log(1.05);

export function verdictsOn(
  rules: readonly Rule[],
  tasks: readonly (readonly AuditRollout[])[],
): AuditedRule[] {
  const ids = rules.map(({ id }) => id);
  const observed = (outcomeOf: (rollout: AuditRollout) => number | undefined): Observation[][] =>
    tasks.map((rollouts) =>
      rollouts.flatMap((rollout) => {
        const outcome = rollout.arm === 'half' ? outcomeOf(rollout) : undefined;
        return outcome === undefined ? [] : [{ rules: new Set(rollout.rules), outcome }];
      }),
    );
  const passing = effectsOf(ids, {
    tasks: observed(({ passed }) => Number(passed)),
    surprise: 0.5,
  });
  const effort = effectsOf(ids, { tasks: observed((one) => effortOf(one, rules)), surprise: 0.2 });

  return rules.map(({ stale, ...rule }) => {
    const effects = { passing: passing.get(rule.id), effort: effort.get(rule.id) };
    const exercisedBy = tasks.filter((rollouts) =>
      rollouts.some(({ exercised }) => exercised.includes(rule.id)),
    ).length;
    const shown = {
      exercisedBy,
      passing: effects.passing ? inPoints(effects.passing) : null,
      tokens: effects.effort ? asShare(effects.effort) : null,
    };
    const ruling: Ruling = stale
      ? { verdict: 'stale', decidedBy: null, reason: stale }
      : (decided(effects, exercisedBy > 0 ? Z : Z_IF_UNEXERCISED) ?? undecided(shown));
    return { ...rule, ...ruling, ...shown };
  });
}

/**
 * The logarithm of the tokens, among rollouts that passed: giving up early is no saving. The rules'
 * own text is left out, or any long rule would hurt.
 */
function effortOf(rollout: AuditRollout, rules: readonly Rule[]): number | undefined {
  const { passed, tokens, steps } = rollout;
  const given = rules.filter(({ id }) => rollout.rules.includes(id));
  const rest = tokens - steps * sum(given.map(({ promptTokens }) => promptTokens));
  return passed && rest > 0 ? Math.log(rest) : undefined;
}

/** Passing comes first: a rule that gets more tasks solved is worth its tokens. */
function decided(
  { passing, effort }: { passing?: Effect; effort?: Effect },
  z: number,
): Ruling | undefined {
  if (passing && Math.abs(passing.value) > reachOf(passing, z)) {
    const { value, interval } = inPoints(passing);
    return {
      verdict: value > 0 ? 'helps' : 'hurts',
      decidedBy: 'passing',
      reason: `It moves the pass rate by ${signedPoints(value)} points (${interval.map(signedPoints).join(' to ')}).`,
    };
  }
  if (effort && Math.abs(effort.value) > Math.max(LEAST_EFFORT, reachOf(effort, z))) {
    const { value, interval } = asShare(effort);
    const sizes = interval.map(Math.abs).sort((a, b) => a - b);
    return {
      verdict: value < 0 ? 'helps' : 'hurts',
      decidedBy: 'tokens',
      reason: `Tasks take ${percent(Math.abs(value))} ${value < 0 ? 'fewer' : 'more'} tokens with it (${sizes.map(percent).join(' to ')}).`,
    };
  }
  return undefined;
}

function undecided(shown: Pick<AuditedRule, 'exercisedBy' | 'passing' | 'tokens'>): Ruling {
  const { exercisedBy, passing, tokens } = shown;
  if (!passing || exercisedBy === 0) {
    const why = passing ? 'No task exercised it' : 'Too few tasks could try it';
    return { verdict: 'untested', decidedBy: null, reason: `${why}, so its worth is unknown.` };
  }
  const sizes = [
    count(Math.round(passing.detectable * 100), 'point'),
    ...(tokens ? [`${percent(tokens.detectable)} of the tokens`] : []),
  ];
  const reason =
    passing.detectable < 1
      ? `An effect of ${sizes.join(' or ')} would have shown.`
      : 'With so few tasks, hardly any effect would have shown.';
  return { verdict: 'no-measurable-effect', decidedBy: null, reason };
}

function inPoints(effect: Effect): RuleEffect {
  const [value, reach] = [effect.value, reachOf(effect, Z)];
  const possible = (difference: number): number => Math.max(-1, Math.min(1, difference));
  return {
    value: possible(value),
    interval: [possible(value - reach), possible(value + reach)],
    detectable: possible(detectableIn(effect)),
  };
}

function asShare(effect: Effect): RuleEffect {
  const [value, reach] = [effect.value, reachOf(effect, Z)];
  return {
    value: Math.expm1(value),
    interval: [Math.expm1(value - reach), Math.expm1(value + reach)],
    detectable: -Math.expm1(-Math.max(LEAST_EFFORT, detectableIn(effect))),
  };
}

function detectableIn(effect: Effect): number {
  return reachOf(effect, Z) + reachOf(effect, Z_POWER);
}
