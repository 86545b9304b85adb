import type { Hang, Watch } from '../hangs';
import type { PlanOutcome } from './run-plan';

const MOST_RESTARTS = 10;
/** With this many, the rest of a unit probably hangs too, and each would take its time to show it. */
const MOST_PER_UNIT = 4;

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
