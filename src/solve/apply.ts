import { Fault } from '../base/fault';
import { findById, unknownId } from '../base/find-by-id';
import { rebasedOn, unifiedDiff, type Patch } from '../base/patch';
import { decodeText } from '../base/text/text';
import type { Applied } from '../workspace/apply/journal';
import { withSnapshot, type Workspace } from '../workspace/workspace';
import type { SolvePorts } from './ports';
import { resultOf, type CandidateResult } from './runs/candidate-result';
import { nearestPatch } from './runs/nearest-patch';
import type { Candidate, CandidateWork, Run, RunRecord } from './runs/run';
import type { RunStore } from './runs/run-store';

export async function findRun(runs: RunStore, id?: string): Promise<RunRecord> {
  const kept = (await runs.runIds()).map((one) => ({ id: one }));
  const wanted = id === undefined ? kept[0]?.id : findById(kept, id, 'run').id;
  if (wanted === undefined) throw new Fault('usage', 'There is no run yet.', 'Solve a task first.');
  const record = await runs.loadRun(wanted);
  if (record) return record;
  throw unknownId(wanted, 'run');
}

/** Newest first. */
export async function listRuns({ runs }: SolvePorts, limit: number): Promise<Run[]> {
  const ids = (await runs.runIds()).slice(0, limit);
  const records = await Promise.allSettled(ids.map((id) => runs.loadRun(id)));
  return records.flatMap((record) => (record.status === 'fulfilled' && record.value?.run) || []);
}

/** The winner of the latest run, by default. */
export async function applyChoice(
  { runs, workspace }: SolvePorts,
  choice: Choice,
): Promise<AppliedCandidate> {
  const chosen = await findWork(runs, choice);
  const { run, candidate, result, work } = chosen;
  if (work.patch.length === 0) {
    throw new Fault('usage', `Candidate ${candidate + 1} changed nothing.`, 'Choose another.');
  }
  const rival = await takeRivalBack({ runs, workspace }, { run, candidate });
  try {
    return { ...(await write(workspace, chosen)), result };
  } catch (error) {
    if (rival) await write(workspace, rival);
    throw error;
  }
}

/** A follow-up's patch is the whole change, of which the tree may hold an earlier version. */
async function write(workspace: Workspace, found: FoundWork): Promise<Applied> {
  const { run, candidate, work, earlierPatches } = found;
  if (earlierPatches.length === 0) return workspace.apply(work.patch, { run, candidate });

  const held = await withSnapshot(workspace, (tree) => nearestPatch([...earlierPatches, []], tree));
  return workspace.apply(rebasedOn(held.patch, work.patch), { run, candidate });
}

/** The candidates of a run are alternatives. Merged, they would be a change that nothing has tested. */
async function takeRivalBack(
  { runs, workspace }: Pick<SolvePorts, 'runs' | 'workspace'>,
  chosen: Required<Choice>,
): Promise<FoundWork | undefined> {
  const applied = await workspace.lastApplied();
  if (applied?.run !== chosen.run || applied.candidate === chosen.candidate) return undefined;

  const rival = await findWork(runs, applied);
  await workspace.undo();
  return rival;
}

export async function lastApplied({
  runs,
  workspace,
}: SolvePorts): Promise<AppliedCandidate | undefined> {
  const applied = await workspace.lastApplied();
  if (!applied) return undefined;
  if (applied.candidate === undefined) return { ...applied, result: null };

  // Undo must stay within reach when the run's record has been pruned or damaged.
  const found = await findWork(runs, applied).catch((error: unknown) => {
    if (!(error instanceof Fault)) throw error;
  });
  return { ...applied, result: found?.result ?? null };
}

export async function review({ runs }: SolvePorts, choice: Choice): Promise<Review> {
  const { run, candidate, summary, result, work } = await findWork(runs, choice);
  return {
    run,
    candidate,
    summary,
    result,
    files: asText(work.patch),
    transcript: work.transcript,
    testOutput: work.testOutput,
  };
}

/** The change that leads from another candidate's files to the chosen one's. */
export async function compare(
  { runs }: SolvePorts,
  choice: Choice & { readonly against: number },
): Promise<Comparison> {
  const { run, candidate, work } = await findWork(runs, choice);
  const other = await findWork(runs, { run, candidate: choice.against });
  const patch = rebasedOn(other.work.patch, work.patch);
  return {
    run,
    candidate,
    against: other.candidate,
    diff: unifiedDiff(patch),
    files: asText(patch),
  };
}

function asText(patch: Patch): Review['files'] {
  return patch.map(({ path, before, after }) => ({
    path,
    before: before && decodeText(before),
    after: after && decodeText(after),
  }));
}

interface FoundWork extends Pick<Review, 'run' | 'candidate' | 'summary' | 'result'> {
  readonly work: CandidateWork;
  readonly earlierPatches: readonly Patch[];
}

async function findWork(runs: RunStore, choice: Choice): Promise<FoundWork> {
  const record = await findRun(runs, choice.run);
  const { run, winner } = record.run;

  const candidate = choice.candidate ?? winner;
  if (candidate === null || record.work.length === 0) throw noWinner(record.run);
  const [summary, work] = [record.run.candidates[candidate], record.work[candidate]];
  if (summary && work) {
    const { earlierPatches = [] } = record;
    return { run, candidate, summary, result: resultOf(summary, record.run), work, earlierPatches };
  }
  const reason = `Run ${run} has no candidate ${candidate + 1}.`;
  throw new Fault('usage', reason, `Choose one from 1 to ${record.work.length}.`);
}

function noWinner({ run, status, verdict, candidates }: Run): Fault {
  if (status === 'running') {
    const reason = `Run ${run} has no winner yet: it is still running.`;
    return new Fault('usage', reason, 'Wait for it, or choose an earlier run.');
  }
  const why = status === 'finished' ? `its verdict is ${verdict}` : `it was ${status}`;
  const fix = candidates.some(({ size }) => size.files > 0)
    ? 'Choose a candidate yourself, or solve again.'
    : 'Solve again, or choose an earlier run.';
  return new Fault('usage', `Run ${run} has no winner: ${why}.`, fix);
}

export interface Choice {
  readonly run?: string;
  /** An index into the run's candidates. */
  readonly candidate?: number;
}

export interface AppliedCandidate extends Applied {
  /** `null` once its run is no longer kept. */
  readonly result: CandidateResult | null;
}

export interface Review {
  readonly run: string;
  readonly candidate: number;
  readonly summary: Candidate;
  readonly result: CandidateResult;
  readonly files: readonly {
    readonly path: string;
    readonly before: string | null;
    readonly after: string | null;
  }[];
  readonly transcript: CandidateWork['transcript'];
  readonly testOutput: string;
}

export interface Comparison extends Pick<Review, 'run' | 'candidate' | 'files'> {
  readonly against: number;
  readonly diff: string;
}
