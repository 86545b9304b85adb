import type { SetAside } from '../../core/run';
import type { TestResult } from '../../core/test-run';
import type { Snapshot, Suite } from '../ports';
import type { Baseline } from './baseline';

/** All that it takes to judge a patch. */
export interface Bench {
  readonly snapshot: Snapshot;
  readonly suite: Suite;
  readonly baseline: Baseline;
  readonly targets: readonly TestResult[];
}

/** The failures that are held against no one. `flaky` holds those found since the baseline too. */
export function setAsideIn(
  { baseline, targets }: Bench,
  flaky: ReadonlySet<string> = new Set(),
): SetAside[] {
  const others = baseline.failing.filter((test) => !targets.includes(test));
  const steady: SetAside[] = [
    ...baseline.setAside,
    ...others.map(({ id }) => ({ id, reason: 'already-failing' as const })),
  ].filter(({ id }) => !flaky.has(id));
  return [...[...flaky].map((id) => ({ id, reason: 'flaky' as const })), ...steady];
}
