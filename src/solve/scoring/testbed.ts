import { groupBy } from '../../base/collections';
import { combined } from '../../testing/access/access';
import { describeLack, type Need } from '../../testing/copy/need';
import type { Suite } from '../../testing/suite';
import type { TestResult } from '../../testing/test-run';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { Plan, SetAside } from '../runs/run';
import type { Baseline } from './baseline';

/** All that it takes to judge a patch. */
export interface Testbed {
  readonly snapshot: Snapshot;
  readonly suite: Suite;
  readonly baseline: Baseline;
  readonly targets: readonly TestResult[];
  /** Set for a replay task. All of its tests are hidden, so `suite` judges and tells nothing. */
  readonly replay?: Replay;
}

/** What a candidate may know of a repository that is set back to an earlier commit. */
export interface Replay {
  /** Some of the tests that the snapshot has, whatever the task. */
  readonly examples: readonly TestResult[];
  /** The snapshot's own tests, with a baseline of at least those that the names fit, or of all. */
  visibleTests(names: readonly string[]): Promise<Testbed>;
  /** Whether what was learned at this commit was there to be known. */
  readonly isEarlier: (commit: string) => boolean;
}

/** The failures that are held against no one. `flaky` holds those found since the baseline too. */
export function setAsideIn(
  { baseline, targets }: Testbed,
  flaky: ReadonlySet<string> = new Set(),
): SetAside[] {
  const isNoTarget = ({ id }: SetAside): boolean => !targets.some((target) => target.id === id);
  const reasons = [
    ...[...flaky, ...baseline.flaky].map((id): SetAside => ({ id, reason: 'flaky' })),
    ...baseline.needs.map(setAsideFor).filter(isNoTarget),
    ...baseline.failing
      .map(({ id }): SetAside => ({ id, reason: 'already-failing' }))
      .filter(isNoTarget),
  ];
  // A test with several reasons is listed by its first.
  return [...groupBy(reasons, ({ id }) => id).values()].flatMap((own) => own.slice(0, 1));
}

/** The user named such a target, and may not know that it is judged without what it reads. */
export function lackOfTargets({ baseline, targets }: Testbed): Pick<Plan, 'targetsLack'> {
  const needs = baseline.needs.filter((need) => targets.some(({ id }) => id === need.id));
  if (needs.length === 0) return {};
  return { targetsLack: describeLack(needs.map(({ lacks }) => lacks).reduce(combined)) };
}

function setAsideFor({ id, lacks }: Need): SetAside {
  if (lacks.network) return { id, reason: 'needs-network' };
  return { id, reason: 'needs-access', lacks: describeLack(lacks) };
}
