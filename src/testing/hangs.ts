/**
 * A test that never ends is a failing test. Once a run has timed out on one, the runners are watched:
 * a test that stalls is ended, and the run starts again with that test failing at once.
 */
import { setTimeout as sleep } from 'node:timers/promises';

/** A test in its runner's own terms, or a whole unit where no test of it was under way. */
export interface Hang {
  readonly unit: string;
  readonly test?: string;
}

/** What a runner is told in a watched run. */
export interface Watch {
  readonly limitMs: number;
  /** These are not to run, but to fail with `message`. */
  readonly hangs: readonly Hang[];
  readonly message: string;
}

/** What a runner can tell while it runs. */
export interface Activity {
  /** Changes whenever a test starts or ends. */
  readonly progress: () => Promise<number> | number;
  /** How many tests have ended, for a runner whose report comes only at its end. */
  readonly finished?: () => number;
  readonly running: () => Promise<Hang[]> | Hang[];
}

export interface Stall {
  readonly running: readonly Hang[];
  /** How long nothing had started or ended, and the longest that was so before. */
  readonly quietMs: number;
  readonly longestPauseMs: number;
}

const POLL_MS = 250;

const SILENT: Activity = { progress: () => 0, running: () => [] };

/** `expiry` aborts once a test has stalled for the limit of a watched run, or all for `quietMs`. */
export function observe(
  activity: Activity = SILENT,
  { watch, quietMs = Infinity }: { readonly watch?: Watch; readonly quietMs?: number },
): { expiry: AbortSignal; stop(): void; stall(): Promise<Stall> } {
  const [expiry, stopping] = [new AbortController(), new AbortController()];
  let [progress, since, longestPauseMs] = [0, performance.now(), 0];

  async function poll({ progress: current, running }: Activity): Promise<void> {
    for (;;) {
      await sleep(POLL_MS, undefined, { signal: stopping.signal });
      const [latest, now] = [await current(), performance.now()];
      if (latest !== progress) {
        if (progress > 0) longestPauseMs = Math.max(longestPauseMs, now - since);
        [progress, since] = [latest, now];
      } else if (now - since >= quietMs) {
        return expiry.abort();
      } else if (watch && now - since >= watch.limitMs && (await running()).length > 0) {
        return expiry.abort();
      }
    }
  }

  // Being stopped rejects it, and any other failure leaves the run to its time limit.
  poll(activity).catch(() => {});
  return {
    expiry: expiry.signal,
    stop: () => stopping.abort(),
    async stall() {
      return {
        running: await activity.running(),
        quietMs: performance.now() - since,
        longestPauseMs,
      };
    },
  };
}
