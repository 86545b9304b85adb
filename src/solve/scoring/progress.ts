import { count, duration } from '../../base/text/text';
import type { RunProgress, TestRun } from '../../testing/test-run';

/** "120 of 900 tests, about 4 min left", where an earlier run of the same tests tells what to expect. */
export function describeProgress({ finished, elapsedMs }: RunProgress, earlier?: TestRun): string {
  const total = earlier?.results.filter(({ kind }) => kind === 'test').length ?? 0;
  const leftMs = (earlier?.durationMs ?? 0) - elapsedMs;
  const tests =
    total > 0 && finished <= total
      ? `${finished.toLocaleString('en')} of ${count(total, 'test')}`
      : count(finished, 'test');
  const time =
    leftMs > 0 ? `about ${duration(leftMs / 1000)} left` : `${duration(elapsedMs / 1000)} so far`;
  return finished > 0 ? `${tests}, ${time}` : time;
}
