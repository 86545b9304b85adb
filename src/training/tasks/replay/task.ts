/** A replay task: a past commit's request, set at its parent, and judged by its tests. */
import { shortHash } from '../../../base/hash';
import type { PracticeTask } from '../task';
import type { Rejection } from '../trial';

/** Its split is not stored, since it depends on which other tasks there are. */
export interface ReplayTask extends Omit<PracticeTask, 'split'> {
  readonly source: 'replay';
  readonly commit: string;
  readonly date: string;
  /** How many commits lead to it. */
  readonly depth: number;
}

/** Test ids, by the unit that they are in. */
export type TestsByUnit = Readonly<Record<string, readonly string[]>>;

/** What a solution is held to. All of these tests pass with the commit's own change. */
export interface HiddenTests {
  /** They do not pass without it. */
  readonly targets: TestsByUnit;
  readonly others: TestsByUnit;
  /** The whole suite was run, and not only the commit's test files. */
  readonly whole: boolean;
}

/** It holds for as long as today's tree, and so its dependencies, stay as they are. */
export type ReplayTrial = {
  readonly tree: string;
  /** The whole suite was tried, whether or not it could judge. */
  readonly isWidest?: boolean;
} & (HiddenTests | { readonly rejection: Rejection });

/** Why a commit makes no task. */
export interface Dropped {
  readonly rejection: Rejection;
  readonly detail?: string;
}

export function replayId(commit: string): string {
  return `replay-${commit.slice(0, 10)}`;
}

/** What evidence and episodes know the task by. */
export function replayKey({ id }: Pick<ReplayTask, 'id'>): string {
  return shortHash(id, 12);
}
