import { resultOf } from '../core/candidate-result';
import { Fault } from '../core/fault';
import type { Patch } from '../core/patch';
import type { CandidateWork, Run, RunRecord } from '../core/run';
import { decodeText } from '../core/text';
import type { AppliedCandidate, Choice, Review } from './api';
import { findById, unknownId } from './find-by-id';
import type { Ports, Store } from './ports';

export async function findRun(store: Store, id?: string): Promise<RunRecord> {
  const runs = (await store.runIds()).map((one) => ({ id: one }));
  const wanted = id === undefined ? runs[0]?.id : findById(runs, id, 'run').id;
  if (wanted === undefined) throw new Fault('usage', 'There is no run yet.', 'Solve a task first.');
  const record = await store.loadRun(wanted);
  if (record) return record;
  throw unknownId(wanted, 'run');
}

export async function listRuns(store: Store, limit: number): Promise<Run[]> {
  const ids = (await store.runIds()).slice(0, limit);
  const records = await Promise.allSettled(ids.map((id) => store.loadRun(id)));
  return records.flatMap((record) => (record.status === 'fulfilled' && record.value?.run) || []);
}

export async function applyChoice(
  { store, workspace }: Ports,
  choice: Choice,
): Promise<AppliedCandidate> {
  const { run, candidate, result, work } = await findWork(store, choice);
  if (work.patch.length === 0) {
    throw new Fault('usage', `Candidate ${candidate + 1} changed nothing.`, 'Choose another.');
  }
  const rival = await takeRivalBack({ store, workspace }, { run, candidate });
  try {
    return { ...(await workspace.apply(work.patch, { run, candidate })), result };
  } catch (error) {
    if (rival) await workspace.apply(rival.patch, { run, candidate: rival.candidate });
    throw error;
  }
}

/** The candidates of a run are alternatives. Merged, they would be a change that nothing has tested. */
async function takeRivalBack(
  { store, workspace }: Pick<Ports, 'store' | 'workspace'>,
  chosen: Required<Choice>,
): Promise<{ readonly candidate: number; readonly patch: Patch } | undefined> {
  const applied = await workspace.lastApplied();
  if (applied?.run !== chosen.run || applied.candidate === chosen.candidate) return undefined;

  const { candidate, work } = await findWork(store, applied);
  await workspace.undo();
  return { candidate, patch: work.patch };
}

export async function lastApplied({
  store,
  workspace,
}: Ports): Promise<AppliedCandidate | undefined> {
  const applied = await workspace.lastApplied();
  if (!applied) return undefined;
  if (applied.candidate === undefined) return { ...applied, result: null };

  // Undo must stay within reach when the run's record has been pruned or damaged.
  const found = await findWork(store, applied).catch((error: unknown) => {
    if (!(error instanceof Fault)) throw error;
  });
  return { ...applied, result: found?.result ?? null };
}

export async function review(store: Store, choice: Choice): Promise<Review> {
  const { work, ...chosen } = await findWork(store, choice);
  const files = work.patch.map(({ path, before, after }) => ({
    path,
    before: before && decodeText(before),
    after: after && decodeText(after),
  }));
  return {
    ...chosen,
    files,
    transcript: work.transcript,
    testOutput: work.testOutput,
  };
}

async function findWork(
  store: Store,
  choice: Choice,
): Promise<Pick<Review, 'run' | 'candidate' | 'summary' | 'result'> & { work: CandidateWork }> {
  const record = await findRun(store, choice.run);
  const { run, winner } = record.run;

  const candidate = choice.candidate ?? winner;
  if (candidate === null || record.work.length === 0) throw noWinner(record.run);
  const [summary, work] = [record.run.candidates[candidate], record.work[candidate]];
  if (summary && work) {
    return { run, candidate, summary, result: resultOf(summary, record.run), work };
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
