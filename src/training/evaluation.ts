import type { Remedy } from '../base/remedy';
import type { Usage } from '../models/usage';

/** A share from 0 to 1, or a difference of two, with its 95% interval. */
export interface Measure {
  readonly value: number;
  readonly interval: readonly [number, number];
}

/** What one candidate spends on a task, on average. */
export interface Spending {
  readonly mean: number;
  /** Against the first arm, paired by task: -0.25 is a quarter less. `null` for that arm, or with one task. */
  readonly change: Measure | null;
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
  /** In all. */
  readonly tokens: number;
  /** Each is `null` where the model or agent does not report it. Cost is in US dollars. */
  readonly perTask: Readonly<Record<'steps' | 'tokens' | 'cost', Spending | null>>;
}

export type Conclusion = 'better' | 'worse' | 'no-measurable-difference';

/** As `grpo eval --json` prints it. */
export interface Evaluation {
  readonly status: 'unfinished' | 'finished';
  /** `null` while it is unfinished, and when no task could be played. */
  readonly conclusion: Conclusion | null;
  /** The answer, or why there is none. */
  readonly message: string;
  /** Which cap left it unfinished, as a sentence. */
  readonly stoppedByCap: string | null;
  /** Since it began. An unfinished one can then not be resumed. */
  readonly lessonsChanged: boolean;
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
