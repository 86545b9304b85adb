import type { Suite } from '../../../testing/suite';
import { overlay } from '../overlay';
import type { TaskCall } from '../ports';
import type { Stage } from '../task';
import type { ReplayRecord } from '../task-store';
import { testedTreeFor, type TestedTree } from '../tested-tree';
import { openPastSuite, withCommit, type OpenCommit } from './commit';
import { hiddenTestbed } from './hidden-suite';
import { replayKey, type ReplayTrial } from './task';
import { tryCommit } from './trial';
import { visibleTestsOf } from './visible-tests';

/** A slower suite judges by the commit's test files alone. */
const LONGEST_WHOLE_MS = 20_000;

/** `undefined`, with `work` never called, when the commit's tests no longer run as they did. */
export async function withReplayStage<Result>(
  call: TaskCall,
  record: ReplayRecord,
  work: (stage: Stage) => Promise<Result>,
): Promise<Result | undefined> {
  const { ports, signal } = call;
  const { replay } = record;
  const tested = await testedTreeFor(call);

  return withCommit(call, { tested, commit: replay.commit }, async (commit) => {
    const hidden = await currentTrial(call, { record, tested, commit });
    if ('rejection' in hidden) return undefined;

    const { parent, reference } = commit;
    let opened: Promise<Suite> | undefined;
    const shown = (): Promise<Suite> =>
      (opened ??= openPastSuite(call, { tested, parent, replay: 'shown' }));

    // What was learned with the parent checked out may be this very change, not yet committed.
    const earlier = await ports.history.ancestors(`${replay.commit}^`, signal);
    const isEarlier = (id: string): boolean => id !== parent.commit && earlier.has(id);
    // Whatever is learned here knows of the commit, and is recorded under it.
    const snapshot = { ...overlay(parent, []), commit: replay.commit, isPast: true };

    const testbed = {
      snapshot,
      ...hiddenTestbed(commit, { hidden, tested, shown }),
      replay: { ...(await visibleTestsOf({ snapshot, tested, shown, signal })), isEarlier },
    };
    return work({ testbed, reference, key: replayKey(replay) });
  });
}

/** It runs tests only the first time that the task is played beside today's tree. */
async function currentTrial(
  { ports, signal }: TaskCall,
  { record, tested, commit }: { record: ReplayRecord; tested: TestedTree; commit: OpenCommit },
): Promise<ReplayTrial> {
  const isQuick = tested.baseline.run.durationMs <= LONGEST_WHOLE_MS;
  const { trial: known } = record;
  const isTooNarrow = isQuick && 'whole' in known && !known.whole && !known.isWidest;
  if (known.tree === tested.treeKey && !isTooNarrow) return known;

  // Some other test of that time may hang or crash today, and the commit's own can judge all the same.
  const whole = isQuick && (await tryCommit(commit, { tested, whole: true, signal }));
  const found =
    whole && !('rejection' in whole)
      ? whole
      : await tryCommit(commit, { tested, whole: false, signal });
  const trial = { tree: tested.treeKey, isWidest: isQuick, ...found };
  await ports.tasks.save({ ...record, trial });
  return trial;
}
