import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { unlessAborted } from '../base/abort';
import type { Endpoint, Work } from './endpoint/endpoint';
import { Failure, type FailureKind } from './endpoint/failure';
import { describeWait, faultOf } from './faults';
import type { CompleteOptions } from './model';
import { watchSilence, type WatchedCall } from './silence';

/** Makes a request in its turn, and again while that may help. Rejects as `Endpoint.request` does. */
export type Queue = <T>(work: Work<T>, caller: Caller) => Promise<T>;

type Caller = Pick<CompleteOptions, 'signal' | 'onRetry'>;

export interface QueueOptions {
  readonly concurrency: number;
  readonly onNotice: (text: string) => void;
}

const RETRIES = 3;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 120_000;
const PASSING: readonly FailureKind[] = ['stalled', 'dropped', 'busy', 'unreachable'];
const SILENT: readonly FailureKind[] = ['stalled', 'unreachable'];

/** All calls share one pause, so that four candidates do not hit a rate limit four times over. */
export function createQueue(endpoint: Endpoint, { concurrency, onNotice }: QueueOptions): Queue {
  const limit = pLimit(concurrency);
  const silence = watchSilence();
  let resumeAt = 0;
  /** A failure that every further request would meet too. */
  let closedBy: Failure | undefined;

  function pauseAfter(failure: Failure, retry: number): void {
    const waitMs = failure.waitMs ?? FIRST_WAIT_MS * 3 ** retry;
    if (resumeAt <= Date.now()) {
      const { reason } = faultOf(failure, endpoint.address);
      onNotice(`${reason} Paused for ${describeWait(waitMs)}, to try again.`);
    }
    resumeAt = Math.max(resumeAt, Date.now() + waitMs);
  }

  async function persist<T>(work: Work<T>, caller: Caller, watched: WatchedCall): Promise<T> {
    const { signal, onRetry } = caller;
    for (let retry = 0; ; retry++) {
      while (resumeAt > Date.now()) await sleep(resumeAt - Date.now(), undefined, { signal });
      if (closedBy) throw closedBy;
      watched.throwIfGivenUp();
      try {
        const result = await endpoint.request(work, { signal });
        watched.answered();
        return result;
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        if (isLasting(error)) closedBy = error;
        const isLast = retry === RETRIES;
        const mayRetry = SILENT.includes(error.kind)
          ? watched.mayRetryAfter(error, { isLast })
          : PASSING.includes(error.kind) && !isLast;
        if (closedBy || !mayRetry) throw error;
        pauseAfter(error, retry);
        onRetry?.({ next: retry + 2, tries: RETRIES + 1 });
      }
    }
  }

  return (work, caller) => {
    // A large group listening on one signal would set off Node's warning of a leak.
    const signal = AbortSignal.any([caller.signal]);
    const watched = silence.join();
    const turn = limit(() => persist(work, { ...caller, signal }, watched));
    // A call that is still waiting for its turn must not have to wait to be cancelled.
    return unlessAborted(turn, signal);
  };
}

function isLasting({ kind, waitMs = 0 }: Failure): boolean {
  return kind === 'credit' || kind === 'key' || waitMs > LONGEST_WAIT_MS;
}
