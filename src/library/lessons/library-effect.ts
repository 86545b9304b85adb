import { firstSeen } from '../../base/collections';
import { mean, spread } from '../../base/statistics';
import { eventsOf, type EvidenceEvent } from '../evidence/evidence';
import { Z_90 } from './utility';

/** What all that was learned adds to a first attempt's reward, against the control. */
export interface LibraryEffect {
  readonly gain: number;
  /** At 90%. */
  readonly interval: readonly [number, number];
  readonly groups: number;
}

/** A few groups can agree by luck, so the spread starts out as that of a coin against three others. */
const PRIOR = { variance: 1 / 3, groups: 2 };

/** `null` until some group has had a control. A task counts once. */
export function libraryEffect(evidence: readonly EvidenceEvent[]): LibraryEffect | null {
  const isFirst = firstSeen();
  const differences = eventsOf(evidence, 'group').flatMap(({ task, candidates }) => {
    const control = candidates.find((candidate) => candidate.control);
    const others = candidates.filter((candidate) => candidate !== control);
    if (!control || others.length === 0 || !isFirst(task)) return [];
    return mean(others.map(({ firstReward }) => firstReward)) - control.firstReward;
  });
  const groups = differences.length;
  if (groups === 0) return null;

  const squares = groups * spread(differences) ** 2 + PRIOR.groups * PRIOR.variance;
  const margin = Z_90 * Math.sqrt(squares / (groups - 1 + PRIOR.groups) / groups);
  const gain = mean(differences);
  return { gain, interval: [Math.max(-1, gain - margin), Math.min(1, gain + margin)], groups };
}
