import type { Slot } from '../../workspace/slots/slot';
import type { LaunchContext } from '../runner';
import type { Step } from '../step';

/** What a language needs so that commands find the user's tools, and test the slot's code. */
interface Needs {
  readonly env?: Readonly<Record<string, string>>;
  /** Folders to put first on `PATH`. */
  readonly programs?: readonly string[];
  readonly readable?: readonly string[];
  readonly pythonPath?: string;
}

export interface Place extends Pick<LaunchContext, 'project' | 'scratch'> {
  readonly step: Pick<Step, 'folder' | 'env' | 'call' | 'source'>;
  readonly slot: Pick<Slot, 'visibleRoot' | 'kept'>;
}

export type Provide = (place: Place) => Promise<Needs> | Needs;
