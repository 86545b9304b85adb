import { firstSeen, groupBy } from '../../base/collections';
import { mean, spread } from '../../base/statistics';
import type { Config } from '../config';
import type { GroupEvent } from '../evidence/evidence';
import { meritsOf } from './merit';

/** When a variant's recent steps differ by more than this, a short window is mostly noise. */
const SWINGING = 0.25;

/** The candidates that an instruction can be judged by. The control differs in more than that. */
export function instructed(group: GroupEvent): GroupEvent['candidates'] {
  return group.candidates.filter(({ control, instruction }) => !control && instruction !== null);
}

/** A step is one group in daily work, and one batch in training. */
export function stepsIn(groups: readonly GroupEvent[]): GroupEvent[][] {
  return [...groupBy(groups, ({ batch, id }) => batch ?? id).values()];
}

/**
 * For each variant, its merit less its group's mean, in each step where it met another variant.
 * A task counts once for each.
 */
export function leadsIn(
  groups: readonly GroupEvent[],
): Map<string, { at: string; lead: number }[]> {
  const leads = new Map<string, { at: string; lead: number }[]>();
  const isFirst = firstSeen();
  for (const step of stepsIn(groups)) {
    const meetings = step.flatMap((group) =>
      leadsWithin(group).filter(({ variant }) => isFirst(`${variant} ${group.task}`)),
    );
    const at = step.at(-1)?.at ?? '';
    for (const [variant, own] of groupBy(meetings, (meeting) => meeting.variant)) {
      if (!leads.has(variant)) leads.set(variant, []);
      leads.get(variant)?.push({ at, lead: mean(own.map(({ lead }) => lead)) });
    }
  }
  return leads;
}

function leadsWithin(group: GroupEvent): { variant: string; lead: number }[] {
  const candidates = instructed(group);
  const variants = [...new Set(candidates.flatMap(({ instruction }) => instruction ?? []))];
  if (variants.length < 2) return [];
  const groupMean = mean(meritsOf(candidates));
  return variants.map((variant) => ({
    variant,
    lead: mean(meritsUnder(variant, group)) - groupMean,
  }));
}

export function meritsUnder(variant: string, group: GroupEvent): number[] {
  const candidates = instructed(group);
  return meritsOf(candidates).filter((_, index) => candidates[index]?.instruction === variant);
}

/** The mean lead over a sliding window. Steps that a new variant has yet to take count as level. */
export function weightOf(leads: readonly number[], config: Config['instructions']): number {
  const isSwinging = spread(leads.slice(-config.window)) > SWINGING;
  const window = isSwinging ? config.wideWindow : config.window;
  const recent = leads.slice(-window);
  return (mean(recent) * recent.length) / Math.max(recent.length, config.window);
}
