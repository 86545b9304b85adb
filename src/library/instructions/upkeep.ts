import { mean, spread, sum } from '../../base/statistics';
import { NEAR_DUPLICATE, similarity } from '../../base/text/similarity';
import type { Config } from '../config';
import { eventsOf, type EvidenceEvent, type NewEvent } from '../evidence/evidence';
import { ruleOnTrial } from './gate';
import { isProtected, opponentOf, withStatus, type Population, type Variant } from './population';
import { stepsIn } from './weights';

/** What the population's latest step calls for: rulings on trials, halving, and a fresh variant. */
export function upkeepOf(population: Population, config: Config['instructions']): NewEvent[] {
  const active = withStatus(population, 'active');
  const isDue = stepsIn(population.groups()).length % config.halveEvery === 0;

  const leaving = new Set([
    ...(isDue ? weakerHalf(active, config) : []),
    ...surplus(active, config),
  ]);
  const fresh = isDue && population.collapsed ? freshVariant(population, config) : undefined;
  const change = (variant: Variant, to: 'dropped' | 'restored'): NewEvent => ({
    type: 'instruction',
    instruction: variant.id,
    change: to,
  });

  return [
    ...withStatus(population, 'trial').flatMap((variant): NewEvent[] => {
      const { id: child, parent = '' } = variant;
      if (!opponentOf(variant, population)) return [change(variant, 'dropped')];
      const ruling = ruleOnTrial(variant, population.groups(), config);
      return ruling ? [{ type: 'gate', child, parent, ...ruling }] : [];
    }),
    ...[...leaving].map((variant) => change(variant, 'dropped')),
    ...(fresh ? [change(fresh, 'restored')] : []),
  ];
}

/**
 * The tokens that evolution may spend now, or `undefined` when it is not due. It waits while a
 * child is on trial, since a group has room for only one.
 */
export function evolutionAllowance(
  population: Population,
  evidence: readonly EvidenceEvent[],
  config: Config['instructions'],
): number | undefined {
  const evolutions = eventsOf(evidence, 'evolution');
  const last = evolutions.at(-1)?.at ?? '';
  const stepsSince = stepsIn(population.groups().filter(({ at }) => at > last)).length;
  if (stepsSince < config.evolveEvery || withStatus(population, 'trial').length > 0)
    return undefined;

  const tokensOf = (events: readonly { tokens: number }[]): number =>
    sum(events.map(({ tokens }) => tokens));
  const unspent = config.costShare * tokensOf(population.groups()) - tokensOf(evolutions);
  // The evidence is the whole team's, and what it has saved up must not fall on one person's key.
  const lately = config.costShare * tokensOf(population.groups().slice(-config.evolveEvery));
  const allowance = Math.min(unspent, lately);
  return allowance > 0 ? Math.floor(allowance) : undefined;
}

/**
 * Ranks by the whole record and not the sampling window, and spares a variant that is within
 * noise of its groups: a few steps of pass or fail would drop the best one too often.
 */
function weakerHalf(active: readonly Variant[], config: Config['instructions']): Variant[] {
  const tried = weakestFirst(active.filter(({ leads }) => leads.length >= config.wideWindow));
  const isBehind = ({ leads }: Variant): boolean =>
    mean(leads) + spread(leads) / Math.sqrt(leads.length) < 0;
  return tried
    .slice(0, Math.floor(tried.length / 2))
    .filter((variant) => !isProtected(variant) && isBehind(variant));
}

function surplus(active: readonly Variant[], config: Config['instructions']): Variant[] {
  const droppable = weakestFirst(active.filter((variant) => !isProtected(variant)));
  return droppable.slice(0, Math.max(0, active.length - config.population));
}

function weakestFirst(variants: readonly Variant[]): Variant[] {
  return variants.toSorted((a, b) => mean(a.leads) - mean(b.leads));
}

/** The longest-dropped variant that says something that no active one does. It costs no tokens. */
function freshVariant(population: Population, config: Config['instructions']): Variant | undefined {
  const active = withStatus(population, 'active');
  if (active.length >= config.population) return undefined;
  return population.variants
    .filter(({ status, dropped }) => status === 'retired' && dropped)
    .filter(({ text }) => active.every((other) => similarity(text, other.text) < NEAR_DUPLICATE))
    .sort((a, b) => a.since.localeCompare(b.since))[0];
}
