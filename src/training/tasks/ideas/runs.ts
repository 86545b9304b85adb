import { Fault } from '../../../base/fault';
import { shortHash } from '../../../base/hash';
import { isTestPath } from '../../../base/source-kinds';
import { decodeText } from '../../../base/text/text';
import type { RunRecord } from '../../../solve/runs/run';
import type { RunStore } from '../../../solve/runs/run-store';
import { taskKey } from '../../../solve/scoring/target-matching';
import { hunksBetween } from '../setup';
import type { Idea } from '../task';
import { breakFiles, subjectsIn, type Tree } from '../tree';
import { undoingChanges } from './undoing';

/** Solved runs whose patch is in the tree. Each has been learned from already, so it is for training. */
export async function runIdeas(runs: RunStore, tree: Tree): Promise<Idea[]> {
  const ideas = new Map<string, Idea>();
  for (const id of await runs.runIds()) {
    const record = await runs.loadRun(id).catch((error: unknown) => {
      if (!(error instanceof Fault)) throw error;
    });
    const idea = record?.run.verdict === 'solved' ? await ideaOf(tree, record) : undefined;
    if (idea && !ideas.has(idea.id)) ideas.set(idea.id, idea);
  }
  return [...ideas.values()];
}

async function ideaOf(tree: Tree, { run, work, targets }: RunRecord): Promise<Idea | undefined> {
  const textOf = (bytes: Uint8Array | null): string => (bytes ? decodeText(bytes) : '');
  const key = taskKey(run.task, targets);

  // The user may have applied another candidate than the winner.
  for (const { index } of run.candidates.filter(({ reward }) => reward === 1)) {
    const changes = (work[index]?.patch ?? [])
      .filter(({ path }) => !isTestPath(path))
      .map(({ path, before, after }) => ({
        path,
        isNew: !before,
        hunks: hunksBetween(textOf(before), textOf(after), 3),
      }));
    const setup = await undoingChanges(tree, changes);
    const files = setup && (await breakFiles(tree, setup));
    if (!setup || !files) continue;

    return {
      id: `run-${shortHash(key, 8)}`,
      source: 'run',
      split: 'train',
      request: run.task,
      targets: [],
      setup,
      subjects: await subjectsIn(tree, files),
      origin: run.run,
      key,
      rank: 0,
    };
  }
  return undefined;
}
