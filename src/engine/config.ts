import { DEFAULT_CONFIG, type Config } from '../core/config';
import { Fault } from '../core/fault';
import type { Store } from './ports';

/** For calls that report a broken config among the library's problems, and so go on without it. */
export function configOrDefaults(store: Store): Promise<Config> {
  return store.config().catch((error: unknown) => {
    if (error instanceof Fault) return DEFAULT_CONFIG;
    throw error;
  });
}
