/** How a run reads when it has not finished. */
import { count } from '../../base/text/text';
import type { Candidate, CandidateState, Run, RunStatus } from './run';

export type Stop = Extract<RunStatus, 'cancelled' | 'interrupted'>;

/** A host aborts with this when it is itself being shut down. Any other reason is the user's Cancel. */
export class Interruption extends Error {
  override readonly name = 'Interruption';
}

const BUSY: readonly CandidateState[] = ['waiting', 'writing', 'reading', 'running', 'testing'];

export function isBusy({ state }: Candidate): boolean {
  return BUSY.includes(state);
}

/** A better candidate may yet come, so it has no winner. */
export function stillRunning(run: Run): Run {
  return { ...run, verdict: 'unsolved', winner: null, message: 'It is still running.' };
}

/** What had been scored by then stands, and can win. */
export function stoppedEarly(run: Run, status: Stop): Run {
  const scored = run.candidates.filter(({ reward }) => reward !== null).length;
  const all = count(run.candidates.length, 'candidate');
  const message =
    scored === 0
      ? `It was ${status} before any candidate was scored.`
      : `It was ${status} with ${scored} of ${all} scored. ${run.message}`;
  return { ...run, status, message, candidates: run.candidates.map(halted) };
}

function halted(candidate: Candidate): Candidate {
  if (!isBusy(candidate)) return candidate;
  return { ...candidate, delay: undefined, state: candidate.reward === null ? 'stopped' : 'done' };
}
