/** What the user did with a result teaches too: applying another candidate, or editing the applied lines. */
import { applyPatch, structuredPatch } from 'diff';
import { changedLines, patchKey, type FileChange } from '../base/patch';
import { decodeText, isBinary } from '../base/text/text';
import type { Model } from '../models/model';
import type { Learning, RunRecord } from '../solve/runs/run';
import { taskKey } from '../solve/scoring/target-matching';
import type { Applied } from '../workspace/apply/journal';
import type { Snapshot } from '../workspace/snapshot/snapshot';
import type { LearningCall } from './ports';
import { contrastWithCorrection, type Contrast } from './reflection/contrast';
import { reflect } from './reflection/reflect';

export interface Correction {
  readonly record: RunRecord;
  readonly contrast: Contrast;
  readonly key: string;
  readonly tree: Snapshot;
}

/** A longer rewrite is new work. */
const LONGEST_EDIT = 60;

/** `undefined` if the winner stands as it was applied, or the correction has taught already. */
export async function findCorrection(
  { ports }: LearningCall,
  applied: Applied & { readonly tree: Snapshot },
): Promise<Correction | undefined> {
  const { run, candidate = -1, tree } = applied;
  const record = await ports.runs.loadRun(run);
  const { winner = null } = record?.run ?? {};
  const chosen = record?.work[candidate]?.patch;
  const offered = winner === null ? undefined : record?.run.candidates[winner];
  if (!record || !chosen || !offered) return undefined;

  const wanted = await Promise.all(chosen.map((change) => asEdited(change, tree)));
  const patch = record.work[offered.index]?.patch ?? [];
  const key = patchKey(wanted);
  if (key === patchKey(patch) || key === record.corrected) return undefined;

  const objection =
    candidate === winner
      ? 'The developer applied it, and then edited its lines.'
      : 'The developer saw both, and applied the other.';
  const { reward, lessons } = offered;
  const contrast = contrastWithCorrection(wanted, {
    patch,
    reward: reward ?? 0,
    lessons,
    objection,
  });
  return { record, contrast, key, tree };
}

export async function learnFromCorrection(
  { ports, config, random, signal }: LearningCall,
  { record, contrast, key, tree }: Correction,
  reflector: Model,
): Promise<Learning> {
  const { run, statement, targets } = record;
  const learning = await reflect(ports, {
    run: run.run,
    taskKey: taskKey(run.task, targets),
    statement,
    contrast,
    snapshot: tree,
    reflector,
    config: config.lessons,
    random,
    signal,
  });
  await ports.runs.saveRun({ ...record, corrected: key });
  return learning;
}

/** The change with the user's edits to the lines that it added, and none of their other work. */
async function asEdited(change: FileChange, tree: Snapshot): Promise<FileChange> {
  const current = await tree.read(change.path);
  if (!change.after || !current || isBinary(current)) return change;

  const written = decodeText(change.after);
  const added = new Set(changedLines(change).added.filter((line) => /\w/.test(line)));
  const edits = structuredPatch('', '', written, decodeText(current), '', '', { context: 0 });
  const hunks = edits.hunks.filter(({ lines }) => {
    const side = (mark: string): string[] =>
      lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1));
    const [before, after] = [side('-'), side('+')];
    const isLayout = before.join('').replace(/\s/g, '') === after.join('').replace(/\s/g, '');
    return before.some((line) => added.has(line)) && !isLayout && lines.length <= LONGEST_EDIT;
  });
  const text = hunks.length > 0 && applyPatch(written, { ...edits, hunks });
  return text === false ? change : { ...change, after: Buffer.from(text) };
}
