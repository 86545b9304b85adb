/**
 * A test that never ends is a failing test. Once a run has timed out on one, the runners are watched:
 * a test that stalls is ended, and the run starts again with that test failing at once.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { PlanOutcome } from './run-plan';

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
  readonly running: () => Promise<Hang[]> | Hang[];
}

export interface Stall {
  readonly running: readonly Hang[];
  /** How long nothing had started or ended, and the longest that was so before. */
  readonly quietMs: number;
  readonly longestPauseMs: number;
}

const POLL_MS = 250;
const MOST_RESTARTS = 10;
/** With this many, the rest of a unit probably hangs too, and each would take its time to show it. */
const MOST_PER_UNIT = 4;

/** `expiry` aborts once a test has stalled for the limit of a watched run. */
export function observe(
  activity: Activity | undefined,
  watch: Watch | undefined,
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
      } else if (watch && now - since >= watch.limitMs && (await running()).length > 0) {
        return expiry.abort();
      }
    }
  }

  // Being stopped rejects it, and any other failure leaves the run to its time limit.
  if (activity) poll(activity).catch(() => {});
  return {
    expiry: expiry.signal,
    stop: () => stopping.abort(),
    async stall() {
      const quietMs = performance.now() - since;
      return { running: (await activity?.running()) ?? [], quietMs, longestPauseMs };
    },
  };
}

type Attempt = (watch?: Watch) => Promise<PlanOutcome>;

/** For a baseline. A suite that was getting on when its time ran out is only slow, and stays timed out. */
export async function runFindingHangs(attempt: Attempt, timeoutMs: number): Promise<PlanOutcome> {
  const first = await attempt();
  const stall = first.steps.at(-1)?.stall;
  if (!stall || stall.running.length === 0 || stall.quietMs < timeoutMs / 2) return first;

  const usual = Math.max(5000, timeoutMs / 20, 3 * stall.longestPauseMs);
  const limitMs = Math.round(Math.min(usual, timeoutMs / 2));
  // Some runners name a test only in a watched run.
  const named = stall.running.filter(({ test }) => test !== undefined);
  return runPastHangs(attempt, { limitMs, hangs: named });
}

export async function runPastHangs(
  attempt: Attempt,
  { limitMs, hangs: known = [] }: { readonly limitMs: number; readonly hangs?: readonly Hang[] },
): Promise<PlanOutcome> {
  const seconds = Math.round(limitMs / 1000);
  const message = `It did not finish within ${seconds} s. Look for an endless loop, or a wait that never ends.`;
  let hangs = known;

  for (let restarts = 0; ; restarts++) {
    const outcome = await attempt({ limitMs, hangs, message });
    const stall = outcome.steps.at(-1)?.stall;
    const found = stall && stall.quietMs >= limitMs ? newHangs(stall.running, hangs) : [];
    if (found.length === 0 || restarts === MOST_RESTARTS) {
      return { ...outcome, run: { ...outcome.run, hangLimitMs: limitMs } };
    }
    hangs = [...hangs, ...found];
  }
}

/** A test that hangs though it was to fail at once does so in a hook, so its unit takes its place. */
function newHangs(running: readonly Hang[], known: readonly Hang[]): Hang[] {
  return running.flatMap((hang) => {
    const tests = known.filter(({ unit }) => unit === hang.unit).map(({ test }) => test);
    if (tests.includes(undefined)) return [];
    const isWholeUnit = tests.includes(hang.test) || tests.length >= MOST_PER_UNIT;
    return [isWholeUnit ? { unit: hang.unit } : hang];
  });
}
