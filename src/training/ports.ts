import type { ExportPorts } from '../export/ports';
import type { Call } from '../solve/call';
import type { SolveEvent, SolveHost } from '../solve/host';
import type { Evaluation } from './evaluation';
import type { PracticeStore } from './practice-store';
import type { TaskPorts } from './tasks/ports';
import type { Estimate, Training } from './training';

export interface TrainingPorts extends TaskPorts, ExportPorts {
  readonly practice: PracticeStore;
}

/** A host that also follows practice and measuring. */
export interface Host extends SolveHost {
  readonly emit: (event: EngineEvent) => void;
  /** Asked before training or an evaluation spends anything. Without it, they go ahead. */
  readonly confirmEstimate?: (estimate: Estimate) => Promise<boolean>;
}

export type EngineEvent =
  | SolveEvent
  /** Each replaces the one before. */
  | { readonly type: 'training'; readonly training: Training }
  | { readonly type: 'evaluation'; readonly evaluation: Evaluation };

export type TrainingCall = Call<TrainingPorts, Host>;
