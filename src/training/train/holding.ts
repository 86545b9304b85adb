import type { Store } from '../../library/store';
import { withChange, withPending, type Pending } from '../pending';
import type { TrainingCall } from '../ports';

/** Where changes wait that the library has not been given yet. */
export interface Hold {
  read(): Pending;
  write(pending: Pending): void;
}

/** The same call, in which the library seems to change, while every change only goes to the hold. */
export function holding(call: TrainingCall, hold: Hold): TrainingCall {
  const real = call.ports.store;
  const library: Store['library'] = async () => withPending(await real.library(), hold.read());
  const change: Store['change'] = async (decide) =>
    hold.write(withChange(hold.read(), decide(await library())));
  return { ...call, ports: { ...call.ports, store: { ...real, library, change } } };
}
