import type { Usage } from '../models/usage';
import type { Learned } from '../solve/runs/run';

/** One batch of training. */
export interface TrainingStep {
  /** Both count from 1. */
  readonly step: number;
  readonly epoch: number;
  readonly tasks: number;
  readonly rollouts: number;
  /** Over its tasks: the mean of all candidates' rewards, and of each group's best. */
  readonly meanReward: number;
  readonly bestReward: number;
  /** The share of first attempts that solved their task. */
  readonly passRate: number;
  /** Active lessons after it. */
  readonly librarySize: number;
  readonly learned: readonly Learned[];
  /** What its changes did to the reward on validation tasks; `null` when that was not measured. */
  readonly validationGain: number | null;
  readonly rolledBack: boolean;
  readonly usage: Usage;
}

/** As `grpo train --json` prints it. */
export interface Training {
  /** An `unfinished` one is under way, or can be resumed. */
  readonly status: 'unfinished' | 'finished';
  readonly message: string;
  /** Which cap left it unfinished, as a sentence. */
  readonly stoppedByCap: string | null;
  readonly startedAt: string;
  readonly model: string;
  readonly plannedSteps: number;
  readonly steps: readonly TrainingStep[];
  readonly usage: Usage;
}

/** What the work still to do is expected to take. */
export interface Estimate {
  readonly rollouts: number;
  /** With the tokens, cost and time, as far as they can be foreseen, and the caps that they exceed. */
  readonly message: string;
  readonly exceedsCap: boolean;
}
