/** An agent spends out of our sight. All that a cap can do is to start no further run. */
import { Fault } from '../../core/fault';
import type { Remedy } from '../../core/remedy';
import type { Budget } from '../../core/settings';
import type { Model } from '../ports';

const CAP_TIME = 'Cap the time instead, or use a limit of the agent itself.';
const SET_PRICE = 'Cap the tokens instead, or set a price for "agent".';
const PRICES: Remedy = { kind: 'setting', name: 'model.prices' };

/** Refuses a cap that would only seem to hold. */
export function requireMeasurable({ name, agent }: Model, budget: Budget = {}): void {
  if (!agent) return;
  const { tokens, cost } = agent.reports;
  if (budget.maxTokens !== undefined && !tokens) {
    throw new Fault(
      'usage',
      `${name} does not report its tokens, so they cannot be capped.`,
      CAP_TIME,
    );
  }
  if (budget.maxCost !== undefined && !cost) {
    const reason = `${name} does not report its cost, so that cannot be capped.`;
    if (!tokens) throw new Fault('usage', reason, CAP_TIME);
    throw new Fault('usage', reason, SET_PRICE, [PRICES]);
  }
}

export function lostCount(name: string): Fault {
  const reason = `A run of ${name} told no cost, so the cost cap cannot be kept.`;
  return new Fault('budget', reason, SET_PRICE, [PRICES]);
}
