import { Fault } from '../base/fault';
import type { Call } from '../solve/call';
import type { SolveHost } from '../solve/host';
import type { Estimate } from './training';

export interface ConfirmingHost extends SolveHost {
  /** Asked before mining, training or an evaluation spends anything. Without it, they go ahead. */
  readonly confirmEstimate?: (estimate: Estimate) => Promise<boolean>;
}

/** A host that declines the estimate has cancelled the call. */
export async function confirmSpending(
  call: Call<unknown, ConfirmingHost>,
  estimate: Estimate,
): Promise<void> {
  const { confirmEstimate, emit } = call.host;
  if (!confirmEstimate) return emit({ type: 'notice', text: estimate.message });
  if (await call.deadline.pausedFor(() => confirmEstimate(estimate))) return;
  call.signal.throwIfAborted();
  throw new Fault('usage', 'The estimate was declined.', 'Use fewer tasks, or set a budget.');
}
