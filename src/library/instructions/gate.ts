import { firstSeen } from '../../base/collections';
import { mean, signFlipPValue } from '../../base/statistics';
import type { Config } from '../config';
import type { GroupEvent } from '../evidence/evidence';
import type { GateResult, InstructionReport } from './instruction';
import { meritsUnder } from './weights';

/** The mean merits of a child and its parent on one task. */
export interface Pair {
  readonly child: number;
  readonly parent: number;
}

export interface Ruling {
  readonly result: GateResult;
  readonly pairs: number;
  readonly gain: number;
}

/** Fewer held-out tasks than this decide nothing. It is also the length of a stage. */
export const STAGE = 10;

/**
 * The staged, paired gate; `undefined` while it needs more pairs. The early looks can only stop a
 * child, so they save tokens without raising the chance of admitting a useless one.
 */
export function ruleOn(
  pairs: readonly Pair[],
  plan: { readonly stage: number; readonly total: number },
  config: Config['instructions'],
): Ruling | undefined {
  const differences = pairs.slice(0, plan.total).map(({ child, parent }) => child - parent);
  const gainAt = (length: number): number => mean(differences.slice(0, length));
  const ruling = (result: GateResult, length: number): Ruling => ({
    result,
    pairs: length,
    gain: Math.round(gainAt(length) * 1e4) / 1e4,
  });
  const [seen, early, late] = [differences.length, plan.stage, 2 * plan.stage];
  const LEVEL = 1e-9;

  if (seen >= early && gainAt(early) < -LEVEL) return ruling('rejected', early);
  if (seen >= late && gainAt(late) <= LEVEL) return ruling('rejected', late);
  if (seen < plan.total) return undefined;

  const parentMerit = mean(pairs.slice(0, seen).map(({ parent }) => parent));
  const gainsEnough = gainAt(seen) >= config.gateGain * parentMerit;
  const isSignificant = signFlipPValue(differences) <= config.gateAlpha;
  return ruling(gainsEnough && isSignificant ? 'promoted' : 'inconclusive', seen);
}

/** One for each task, from the first group in which the two met on it. */
export function pairsIn(
  groups: readonly GroupEvent[],
  { child, parent }: Record<keyof Pair, string>,
): Pair[] {
  const isFirst = firstSeen();
  return groups.flatMap((group): Pair[] => {
    const [ofChild, ofParent] = [meritsUnder(child, group), meritsUnder(parent, group)];
    const met = ofChild.length > 0 && ofParent.length > 0;
    return met && isFirst(group.task) ? [{ child: mean(ofChild), parent: mean(ofParent) }] : [];
  });
}

/**
 * The same gate on the pairs that daily work gave. A group holds one sample of the child, so it
 * takes as many more groups as a held-out task has samples. This is the child's last chance.
 */
export function ruleOnTrial(
  { id: child, parent = '', gate }: InstructionReport,
  groups: readonly GroupEvent[],
  config: Config['instructions'],
): Ruling | undefined {
  const pairs = pairsIn(groups, { child, parent });
  const plan = { stage: STAGE * config.gateSamples, total: config.gateTasks * config.gateSamples };
  // A second chance at the full level would admit useless children half as often again.
  const isSecondChance = (gate?.pairs ?? 0) >= STAGE;
  const gateAlpha = isSecondChance ? config.gateAlpha / 4 : config.gateAlpha;
  const ruling = ruleOn(pairs, plan, { ...config, gateAlpha });
  return ruling?.result === 'inconclusive' ? { ...ruling, result: 'rejected' } : ruling;
}
