import type { Suite } from '../../testing/suite';
import type { TestResult } from '../../testing/test-run';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { SetAside } from '../runs/run';
import type { Baseline } from './baseline';

/** All that it takes to judge a patch. */
export interface Testbed {
  readonly snapshot: Snapshot;
  readonly suite: Suite;
  readonly baseline: Baseline;
  readonly targets: readonly TestResult[];
}

/** The failures that are held against no one. `flaky` holds those found since the baseline too. */
export function setAsideIn(
  { baseline, targets }: Testbed,
  flaky: ReadonlySet<string> = new Set(),
): SetAside[] {
  const others = baseline.failing.filter((test) => !targets.includes(test));
  const steady: SetAside[] = [
    ...baseline.setAside,
    ...others.map(({ id }) => ({ id, reason: 'already-failing' as const })),
  ].filter(({ id }) => !flaky.has(id));
  return [...[...flaky].map((id) => ({ id, reason: 'flaky' as const })), ...steady];
}
