import type { ExportPorts } from '../export/ports';
import type { Call } from '../solve/call';
import type { SolveEvent } from '../solve/host';
import type { ConfirmingHost } from './confirmation';
import type { Evaluation } from './evaluation';
import type { PracticeStore } from './practice-store';
import type { TaskPorts } from './tasks/ports';
import type { Training } from './training';

export interface TrainingPorts extends TaskPorts, ExportPorts {
  readonly practice: PracticeStore;
}

/** A host that also follows practice and measuring. */
export interface Host extends ConfirmingHost {
  readonly emit: (event: EngineEvent) => void;
}

export type EngineEvent =
  | SolveEvent
  /** Each replaces the one before. */
  | { readonly type: 'training'; readonly training: Training }
  | { readonly type: 'evaluation'; readonly evaluation: Evaluation };

export type TrainingCall = Call<TrainingPorts, Host>;
