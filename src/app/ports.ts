import type { TrainingPorts } from '../training/ports';
import type { CheckStore } from './consult/check-store';

/** All that the use cases need from the outside. */
export interface Ports extends TrainingPorts {
  readonly checks: CheckStore;
}
