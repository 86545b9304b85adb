import type { Patch } from '../../base/patch';
import type { Testbed } from '../../solve/scoring/testbed';
import type { Replacement } from './setup';

export const TASK_SOURCES = ['replay', 'run', 'commit', 'blank', 'mutation', 'user'] as const;
export type TaskSource = (typeof TASK_SOURCES)[number];

export const SPLITS = ['train', 'validation', 'sealed'] as const;
export type Split = (typeof SPLITS)[number];

/** A practice task, as `grpo tasks list --json` prints it. It holds no answer. */
export interface PracticeTask {
  /** The same in every clone of one commit. */
  readonly id: string;
  readonly source: TaskSource;
  readonly split: Split;
  /** What a candidate is asked. */
  readonly request: string;
  readonly targets: readonly string[];
  /** For a replay task: its commit, and when that was made. */
  readonly commit?: string;
  readonly date?: string;
}

/** The sources that `grpo tasks mine` can be asked for. The user's own tasks always count. */
export const MINED_SOURCES = ['replay', 'run', 'commit', 'blank', 'mutation'] as const;
export type MinedSource = (typeof MINED_SOURCES)[number];

/** A task with its answer, which is to take the setup back. It stays in `.grpo/local/`. */
export interface Recipe extends PracticeTask {
  /** What breaks today's tree. Empty for a user's task whose tests fail as it is. */
  readonly setup: readonly Replacement[];
  /** The functions that the setup touches. No function is in two splits. */
  readonly subjects: readonly string[];
  /** The commit or run that the setup takes back. */
  readonly origin?: string;
  /** The key under which a run's task has been learned from. */
  readonly key?: string;
  /** Names, or parts of names, with which the user chose the targets. */
  readonly wanted?: readonly string[];
}

/** A task that has not been tried yet. An empty request is to be written from how the tests fail. */
export interface Idea extends Recipe {
  /** For a compiler that refuses `setup`. */
  readonly fallback?: readonly Replacement[];
  /** 0 is the most promising. */
  readonly rank: number;
}

/** A practice task, ready to be solved. */
export interface Stage {
  /** The broken tree. Nothing read or reported through it shows a hidden test or the reference. */
  readonly testbed: Testbed;
  /** The patch that solves it; empty for a user's task that gives none. */
  readonly reference: Patch;
  /** Tells this task from others in evidence and episodes. A run's task keeps the key that it had. */
  readonly key: string;
}

export function withoutAnswer(task: PracticeTask): PracticeTask {
  const { id, source, split, request, targets, commit, date } = task;
  return { id, source, split, request, targets, ...(commit && { commit, date }) };
}
