import { Fault } from '../base/fault';
import type { Budget } from '../models/meter';
import { LONGEST_TIMER_MS } from '../models/settings';

/** The time cap of one call. */
export interface Deadline {
  /** Aborts with a `budget` fault when the time is up. */
  readonly signal: AbortSignal;
  /** `Infinity` without a cap. */
  secondsLeft(): number;
  /** Stops the clock while the user is asked something. */
  pausedFor<Answer>(asking: () => Promise<Answer>): Promise<Answer>;
}

export function createDeadline({ maxSeconds = Infinity }: Budget = {}): Deadline {
  const controller = new AbortController();
  let endsAt = 0;
  let timer: NodeJS.Timeout | undefined;

  function expire(): void {
    const reason = `The ${maxSeconds} s time cap was reached.`;
    controller.abort(
      new Fault('budget', reason, 'Raise it to let the run go further.', [
        { kind: 'setting', name: 'budget.maxSeconds' },
      ]),
    );
  }

  function runFor(milliseconds: number): void {
    endsAt = performance.now() + milliseconds;
    if (milliseconds <= LONGEST_TIMER_MS) timer = setTimeout(expire, milliseconds).unref();
  }

  const millisecondsLeft = (): number => Math.max(0, endsAt - performance.now());

  runFor(maxSeconds * 1000);
  return {
    signal: controller.signal,
    secondsLeft: () => millisecondsLeft() / 1000,
    pausedFor(asking) {
      const left = millisecondsLeft();
      clearTimeout(timer);
      return asking().finally(() => runFor(left));
    },
  };
}
