import { eventsOf, type EvidenceEvent } from '../../../library/evidence/evidence';
import { SHARES } from '../splits';
import type { PracticeTask } from '../task';
import { replayKey, type ReplayTask } from './task';

/**
 * The oldest are for training, and the newest are sealed. Mining further back would move those
 * borders into the past, so they stop at the newest task that has been trained on.
 */
export function splitByTime(
  tasks: readonly ReplayTask[],
  evidence: readonly EvidenceEvent[],
): PracticeTask[] {
  const ordered = tasks.toSorted(oldestFirst);
  const trained = new Set(
    eventsOf(evidence, 'group').flatMap(({ batch, task }) => (batch === undefined ? [] : task)),
  );
  const train = Math.max(
    Math.ceil(ordered.length * SHARES.train),
    ordered.findLastIndex((task) => trained.has(replayKey(task))) + 1,
  );
  const sealed = Math.round(ordered.length * SHARES.sealed);

  return ordered.map((task, place) => {
    if (place < train) return { ...task, split: 'train' };
    return { ...task, split: place < ordered.length - sealed ? 'validation' : 'sealed' };
  });
}

/** A rebase gives many commits one date, and then the history tells their order. */
function oldestFirst(a: ReplayTask, b: ReplayTask): number {
  return Date.parse(a.date) - Date.parse(b.date) || a.depth - b.depth;
}
