import { setTimeout as sleep } from 'node:timers/promises';
import type { Launch } from '../runner';

/** A quick run says nothing, and a long one ever less often, since each report may be a line of a log. */
const PAUSE_MS = { shortest: 5000, longest: 60_000 };

/** Tells how many of a command's tests have ended, until the function that it returns is called. */
export function countTests(launch: Launch, tell: (finished: number) => void): () => void {
  const stopping = new AbortController();
  const start = performance.now();

  async function report(): Promise<void> {
    for (;;) {
      const pauseMs = Math.max(PAUSE_MS.shortest, (performance.now() - start) / 5);
      await sleep(Math.min(pauseMs, PAUSE_MS.longest), undefined, { signal: stopping.signal });
      const finished = launch.activity?.finished?.() || (await launch.read()).entries.length;
      if (!stopping.signal.aborted) tell(finished);
    }
  }

  // Being stopped rejects it, and no run should fail for want of a count.
  report().catch(() => {});
  return () => stopping.abort();
}
