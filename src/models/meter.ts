import { Fault } from '../base/fault';
import type { Remedy } from '../base/remedy';
import { wellFormed } from '../base/text/text';
import type { Agent } from './agent';
import type { Completion, Prompt } from './chat';
import type { CompleteOptions, Model } from './model';
import { promptTokens } from './prompt-text';
import { REASONING_TOKENS } from './reasoning';
import { addUsage, costOf, NO_USAGE, ratesFor, totalTokens, type Usage } from './usage';

export { promptTokens };

export interface Meter {
  /** All that its models have used. */
  usage(): Usage;
  /** The same model, counted, and throwing a `budget` fault rather than pass a cap. */
  metered(model: Model): Model;
}

/** A reply with less room than this would only be cut off. */
const SHORTEST_REPLY = 64;

/** Most replies fit in this, reasoning included. A call waits for others rather than take less. */
const USUAL_REPLY = 2048;

/** A call takes this much of the room that is left, so that a group's calls go side by side. */
const SHARE = 1 / 4;

export function createMeter(budget: Budget = {}, onSpent?: (usage: Usage) => void): Meter {
  let spent = NO_USAGE;
  /** The most that each call under way can use. Holding it back makes the caps hard. */
  const reserved = new Map<Promise<unknown>, Usage>();

  function spend(usage: Usage): void {
    spent = addUsage(spent, usage);
    onSpent?.(spent);
  }

  function reserve(call: Promise<unknown>, usage: Usage): void {
    const settled: Promise<unknown> = Promise.allSettled([call]).then(() =>
      reserved.delete(settled),
    );
    reserved.set(settled, usage);
  }

  /** How long a reply the caps allow after this prompt. */
  function roomAfter(inputTokens: number, model: Model): number {
    const taken = [...reserved.values(), dearest(model, inputTokens, 0)].reduce(addUsage, spent);
    const byTokens = (budget.maxTokens ?? Infinity) - totalTokens(taken);
    if (budget.maxCost === undefined) return byTokens;
    const dollarsLeft = budget.maxCost - (taken.cost ?? 0);
    const byCost =
      dollarsLeft < 0
        ? 0
        : (dollarsLeft * 1e6) / (ratesFor(model.price, inputTokens)?.output || 1e-9);
    return Math.floor(Math.min(byTokens, byCost));
  }

  async function complete(
    model: Model,
    prompt: Prompt,
    options: CompleteOptions,
  ): Promise<Completion> {
    const inputTokens = promptTokens(prompt);
    const most = Math.min(prompt.maxTokens + REASONING_TOKENS, options.outputCap ?? Infinity);
    let wanted = Math.min(most, USUAL_REPLY);
    let fewest = Math.min(prompt.maxTokens, SHORTEST_REPLY);
    let usage = NO_USAGE;
    for (;;) {
      while (reserved.size > 0 && roomAfter(inputTokens, model) < wanted) {
        await Promise.race(reserved.keys());
      }
      options.signal.throwIfAborted();
      const room = roomAfter(inputTokens, model);
      if (room < fewest) throw spentFault(budget);

      const cap = Math.min(most, room, Math.max(wanted, Math.floor(room * SHARE)));
      const outputCap = room < Infinity ? cap : options.outputCap;
      const call = counted(model, prompt, { ...options, outputCap });
      reserve(call, dearest(model, inputTokens, cap));

      const completion = await call;
      usage = addUsage(usage, completion.usage);
      if (!completion.hitCap || cap === most) return { ...completion, usage };
      // Its share was too small, so it goes again with all the room that it can use.
      [wanted, fewest] = [most, cap + 1];
    }
  }

  async function counted(
    model: Model,
    prompt: Prompt,
    options: CompleteOptions,
  ): Promise<Completion> {
    let streamed = 0;
    const onOutputTokens = (soFar: number): void => {
      streamed = soFar;
      options.onOutputTokens?.(soFar);
    };
    try {
      const completion = await model.complete(sendable(prompt), { ...options, onOutputTokens });
      spend(completion.usage);
      return completion;
    } catch (error) {
      // A reply that was broken off is billed, though it reports no usage.
      if (streamed > 0) spend(priced(model, promptTokens(prompt), streamed));
      throw error;
    }
  }

  /** A run cannot be stopped at a cap. Under one they take turns, so that only the last can pass it. */
  function meteredAgent(name: string, agent: Agent): Agent {
    const { maxTokens = Infinity, maxCost = Infinity } = budget;
    const isCapped = Math.min(maxTokens, maxCost) < Infinity;

    const work: Agent['work'] = async (job, options) => {
      while (isCapped && reserved.size > 0) await Promise.race(reserved.keys());
      options.signal.throwIfAborted();
      if (maxCost < Infinity && spent.cost === null) throw lostCount(name);
      if (totalTokens(spent) >= maxTokens || (spent.cost ?? 0) >= maxCost) throw spentFault(budget);

      const onUsage = (usage: Usage): void => {
        spend(usage);
        options.onUsage?.(usage);
      };
      const run = agent.work(job, { ...options, onUsage });
      reserve(run, NO_USAGE);
      return run;
    };
    return { reports: agent.reports, work };
  }

  return {
    usage: () => spent,
    metered(model) {
      if (model.agent) return { ...model, agent: meteredAgent(model.name, model.agent) };
      if (budget.maxCost !== undefined && !model.price) {
        throw new Fault(
          'usage',
          `A cost cap needs the price of ${model.name}, which is unknown.`,
          'Cap the tokens instead, or set its price.',
          [{ kind: 'setting', name: 'model.prices' }],
        );
      }
      const { name, profile, price } = model;
      return { name, profile, price, complete: (...call) => complete(model, ...call) };
    },
  };
}

const RAISE = 'Raise it to let the run go further.';

function spentFault({ maxTokens, maxCost }: Budget): Fault {
  const caps = [
    maxTokens === undefined ? [] : [`${maxTokens.toLocaleString('en-US')} tokens`],
    maxCost === undefined ? [] : [`$${maxCost}`],
  ];
  const name = maxTokens === undefined ? 'budget.maxCost' : 'budget.maxTokens';
  const reason = `The budget of ${caps.flat().join(' and ')} leaves no room for another call.`;
  return new Fault('budget', reason, RAISE, [{ kind: 'setting', name }]);
}

function priced({ price }: Model, inputTokens: number, outputTokens: number): Usage {
  const cost = costOf(price, inputTokens, outputTokens);
  return { inputTokens, outputTokens, estimated: true, cost };
}

/** The most that a call can use: its whole prompt may be written to the cache. */
function dearest({ price }: Model, inputTokens: number, outputTokens: number): Usage {
  const cost = costOf(price, inputTokens, outputTokens, { cached: 0, cacheWritten: inputTokens });
  return { inputTokens, outputTokens, estimated: true, cost };
}

/** Every prompt leaves through a meter, so no cut made anywhere can get a request refused. */
function sendable(prompt: Prompt): Prompt {
  const messages = prompt.messages.map((one) => ({ ...one, content: wellFormed(one.content) }));
  return { ...prompt, messages, start: prompt.start && wellFormed(prompt.start) };
}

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

function lostCount(name: string): Fault {
  const reason = `A run of ${name} told no cost, so the cost cap cannot be kept.`;
  return new Fault('budget', reason, SET_PRICE, [PRICES]);
}

/** Hard caps for one whole command. */
export interface Budget {
  readonly maxTokens?: number;
  readonly maxCost?: number;
  readonly maxSeconds?: number;
}
