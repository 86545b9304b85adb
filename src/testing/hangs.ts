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

export interface TimeLimits {
  readonly timeoutMs: number;
  /** It has run out of time too when no test has started or ended for this long. */
  readonly quietMs?: number;
  readonly watch?: Watch;
}

/**
 * `expiry` aborts once a limit is passed. The stall is noted before that, since a runner that is
 * being killed may outlive its test and report it as ended.
 */
export function observe(
  activity: Activity = SILENT,
  { timeoutMs, quietMs = Infinity, watch }: TimeLimits,
): { expiry: AbortSignal; stop(): void; stall(): Stall | undefined } {
  const [expiry, stopping] = [new AbortController(), new AbortController()];
  const start = performance.now();
  let stall: Stall | undefined;

  async function untilStalled(): Promise<Stall> {
    let [progress, since, longestPauseMs] = [0, start, 0];
    for (;;) {
      await sleep(POLL_MS, undefined, { signal: stopping.signal });
      const [latest, now] = [await activity.progress(), performance.now()];
      if (latest !== progress) {
        if (progress > 0) longestPauseMs = Math.max(longestPauseMs, now - since);
        [progress, since] = [latest, now];
      }

      const isOver = now - start >= timeoutMs || now - since >= quietMs;
      const isSuspect = watch !== undefined && now - since >= watch.limitMs;
      if (!isOver && !isSuspect) continue;
      const running = await activity.running();
      if (isOver || running.length > 0) return { running, quietMs: now - since, longestPauseMs };
    }
  }

  untilStalled().then(
    (found) => {
      stall = found;
      expiry.abort();
    },
    // Being stopped rejects it, and any other failure leaves the run to its process's time limit.
    () => {},
  );
  return { expiry: expiry.signal, stop: () => stopping.abort(), stall: () => stall };
}
