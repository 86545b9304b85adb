import type { Remedy } from '../remedy';
import type { Usage } from '../usage';

/** A share from 0 to 1, or a difference of two, with its 95% interval. */
export interface Measure {
  readonly value: number;
  readonly interval: readonly [number, number];
}

export interface ArmResult {
  readonly arm: string;
  /** "Lessons and episodes". */
  readonly label: string;
  readonly firstAttempt: Measure;
  /** The pass rate of the candidate that the tests chose from each group. */
  readonly chosen: Measure;
  /** First attempts against the first arm's, task by task; `null` for the first arm. */
  readonly difference: Measure | null;
  /** The share of tasks solved within 1, 2, … rollouts. */
  readonly passWithin: readonly number[];
  /** How many rollouts a task reach the goal rate; `null` when those made did not. */
  readonly rolloutsToGoal: number | null;
  readonly tokens: number;
}

/** As `grpo eval --json` prints it. */
export interface Evaluation {
  readonly status: 'unfinished' | 'finished';
  readonly conclusion: 'better' | 'worse' | 'no-measurable-difference';
  /** The answer, in one sentence. */
  readonly message: string;
  /** What limits the answer, such as too few tasks. They are always shown with it. */
  readonly caveats: readonly string[];
  readonly remedies: readonly Remedy[];
  readonly at: string;
  readonly model: string;
  readonly tasks: number;
  readonly plannedTasks: number;
  readonly candidates: number;
  readonly goal: number;
  readonly arms: readonly ArmResult[];
  readonly usage: Usage;
}
