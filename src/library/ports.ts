import type { Workspace } from '../workspace/workspace';
import type { Store } from './store';

/** What changing the library needs from the outside. */
export interface LibraryPorts {
  readonly store: Store;
  readonly workspace: Workspace;
  readonly now: () => Date;
}
