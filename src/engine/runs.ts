import { Fault } from '../core/fault';
import type { Candidate, CandidateWork, Run, RunRecord } from '../core/run';
import { decodeText } from '../core/text';
import type { Choice, Review } from './api';
import { findById, unknownId } from './find-by-id';
import type { Applied, Ports, Store } from './ports';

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

export async function applyChoice({ store, workspace }: Ports, choice: Choice): Promise<Applied> {
  const { run, candidate, work } = await findWork(store, choice);
  if (work.patch.length === 0) {
    throw new Fault('usage', `Candidate ${candidate + 1} changed nothing.`, 'Choose another.');
  }
  return workspace.apply(work.patch, { run, candidate });
}

export async function review(store: Store, choice: Choice): Promise<Review> {
  const { run, candidate, summary, work } = await findWork(store, choice);
  const files = work.patch.map(({ path, before, after }) => ({
    path,
    before: before && decodeText(before),
    after: after && decodeText(after),
  }));
  return {
    run,
    candidate,
    summary,
    files,
    transcript: work.transcript,
    testOutput: work.testOutput,
  };
}

async function findWork(
  store: Store,
  choice: Choice,
): Promise<{ run: string; candidate: number; summary: Candidate; work: CandidateWork }> {
  const record = await findRun(store, choice.run);
  const { run, winner, verdict } = record.run;

  const candidate = choice.candidate ?? winner;
  if (candidate === null) {
    const reason = `Run ${run} has no winner: its verdict is ${verdict}.`;
    throw new Fault('usage', reason, 'Choose a candidate yourself, or solve again.');
  }
  const [summary, work] = [record.run.candidates[candidate], record.work[candidate]];
  if (summary && work) return { run, candidate, summary, work };
  const reason = `Run ${run} has no candidate ${candidate + 1}.`;
  throw new Fault('usage', reason, `Choose one from 1 to ${record.work.length}.`);
}
