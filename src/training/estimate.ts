/** What practice will take: guessed before it begins. */
import { mean } from '../base/statistics';
import { count, duration, estimateTokens } from '../base/text/text';
import type { Model } from '../models/model';
import { costOf } from '../models/usage';
import { renderStatement } from '../solve/context/render';
import { confirmSpending } from './confirmation';
import type { TrainingCall } from './ports';
import { withPreparedTask } from './prepare-task';
import type { PracticeTask } from './tasks/task';
import type { Estimate } from './training';

/** The reply rules and the advice, and then a reply. */
const TOKENS = { small: { rules: 150, reply: 120 }, usual: { rules: 900, reply: 500 } };
/** A small model runs on this machine's cores, one call at a time; any other, side by side. */
const SECONDS_A_CALL = { small: 10, usual: 8 };
/** A candidate with tools is taken to make so many calls, each with so many more tokens to read. */
const LOOP = { steps: 10, growth: 1000 };
const TASKS_SAMPLED = 3;

interface Spent {
  readonly tokens: number;
  readonly cost: number | null;
}

export interface Workload {
  readonly tasks: readonly PracticeTask[];
  readonly model: Model;
  readonly rollouts: number;
  /** Calls to the reflector. */
  readonly reflections: number;
  /** What a rollout's prompt holds on average, beyond that of a solve. */
  readonly extraTokens?: number;
  /** Rollouts of this model that were played here before, which beat any guess. */
  readonly measured?: readonly Spent[];
}

export async function confirmWorkload(call: TrainingCall, workload: Workload): Promise<void> {
  await confirmSpending(call, await estimateOf(call, workload));
}

async function estimateOf(call: TrainingCall, workload: Workload): Promise<Estimate> {
  const { model, rollouts, measured } = workload;
  const most = `Expect up to ${count(rollouts, 'rollout')}`;
  const guessed = model.agent ? undefined : await guess(call, workload);
  const need = measured ? { seconds: 0, ...guessed, ...scaled(measured, rollouts) } : guessed;
  if (!need) {
    return {
      rollouts,
      exceedsCap: false,
      message: `${most}. Each is a run of ${model.name}, whose tokens and time cannot be foreseen.`,
    };
  }

  const tokens = count(Number(need.tokens.toPrecision(2)), 'token');
  const price = need.cost ? ` ($${need.cost.toFixed(2)})` : '';
  const time = guessed ? ` and ${duration(need.seconds)}` : '';
  const basis = measured ? `, going by ${count(measured.length, 'earlier rollout')}` : '';
  const message = `${most}: roughly ${tokens}${price}${time}${basis}.`;
  const caps = capsUnder(need, call);
  if (caps.length === 0) return { rollouts, message, exceedsCap: false };
  const warning = `That does not fit in your ${caps.join(' or your ')}, so it may stop before it has a result. You can then resume it.`;
  return { rollouts, message: `${message} ${warning}`, exceedsCap: true };
}

interface Need extends Spent {
  readonly seconds: number;
}

function scaled(measured: readonly Spent[], rollouts: number): Spent {
  const costs = measured.flatMap(({ cost }) => cost ?? []);
  return {
    tokens: mean(measured.map(({ tokens }) => tokens)) * rollouts,
    cost: costs.length > 0 ? mean(costs) * rollouts : null,
  };
}

async function guess(call: TrainingCall, workload: Workload): Promise<Need> {
  const { model, rollouts, reflections, extraTokens = 0 } = workload;
  const { prompt, testSeconds } = await sample(call, workload);
  const size = model.profile.small ? 'small' : 'usual';
  const steps = model.profile.small ? 1 : Math.min(LOOP.steps, call.config.steps);

  const attempts = rollouts * (1 + call.config.repairs / 2);
  const first = prompt + extraTokens + TOKENS[size].rules;
  // Each step sends the whole conversation again, and all but its news comes from the cache.
  const last = first + (steps - 1) * LOOP.growth;
  const fresh = attempts * last + reflections * first;
  const input = (attempts * steps * (first + last)) / 2 + reflections * first;
  const output = (attempts * steps + reflections) * TOKENS[size].reply;

  // Priced as one call of average length, since a very long prompt has a rate of its own.
  const calls = Math.max(1, attempts * steps + reflections);
  const cache = { cached: (input - fresh) / calls, cacheWritten: 0 };
  const callCost = costOf(model.price, input / calls, output / calls, cache);
  const waits = model.profile.small ? attempts : (attempts * steps) / call.config.candidates;
  return {
    tokens: input + output,
    cost: callCost && callCost * calls,
    seconds:
      (waits + reflections) * SECONDS_A_CALL[size] +
      (attempts * testSeconds) / call.config.tests.parallel,
  };
}

/** The caps that the work would run into. Mining may have used some of the time already. */
function capsUnder(need: Need, { budget, deadline }: TrainingCall): string[] {
  const { maxTokens = Infinity, maxCost = Infinity, maxSeconds } = budget;
  return [
    need.tokens > maxTokens && `cap of ${count(maxTokens, 'token')}`,
    (need.cost ?? 0) > maxCost && `cap of $${maxCost}`,
    need.seconds > deadline.secondsLeft() && `${maxSeconds} s time cap`,
  ].filter((cap) => typeof cap === 'string');
}

/** The prompt and the test run of the first task that can be set. */
async function sample(
  call: TrainingCall,
  { tasks, model }: Workload,
): Promise<{ prompt: number; testSeconds: number }> {
  for (const task of tasks.slice(0, TASKS_SAMPLED)) {
    const sampled = await withPreparedTask(call, { task, model }, ({ statement, testbed }) => {
      const prompt = estimateTokens(renderStatement(statement));
      return Promise.resolve({ prompt, testSeconds: testbed.baseline.run.durationMs / 1000 });
    });
    if (sampled) return sampled;
  }
  return { prompt: call.config.contextTokens, testSeconds: 0 };
}
