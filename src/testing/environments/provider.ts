import type { LaunchContext } from '../runner';

/** What a language needs so that commands find the user's tools, and test the slot's code. */
interface Needs {
  readonly env?: Readonly<Record<string, string>>;
  /** Folders to put first on `PATH`. */
  readonly programs?: readonly string[];
  readonly readable?: readonly string[];
  readonly pythonPath?: string;
}

export type Place = Pick<LaunchContext, 'project' | 'step' | 'slot' | 'scratch'>;
export type Provide = (place: Place) => Promise<Needs> | Needs;
