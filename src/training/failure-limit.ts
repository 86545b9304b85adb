/** Hours of practice do not end over one refused call, and do not go on against a dead endpoint. */
import { Fault } from '../base/fault';
import type { TrainingCall } from './ports';

const MOST_IN_A_ROW = 3;

/** These would strike every later call too. */
const FINAL: readonly Fault['kind'][] = ['budget', 'key', 'store', 'conflict'];

/** Runs a step. A fault becomes a notice, but the third in a row is thrown. */
export type FailureLimit = (what: string, step: () => Promise<unknown>) => Promise<void>;

export function failureLimitOf({ host, signal }: TrainingCall): FailureLimit {
  let inARow = 0;
  return async (what, step) => {
    try {
      await step();
      inARow = 0;
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Fault) || FINAL.includes(error.kind)) throw error;
      if (++inARow === MOST_IN_A_ROW) throw error;
      host.emit({
        type: 'notice',
        text: `${what} failed, and is left out. ${error.message}`,
        remedies: error.remedies,
      });
    }
  };
}
