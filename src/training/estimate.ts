/** What practice will take: guessed before it begins. */
import { Fault } from '../base/fault';
import { count, estimateTokens } from '../base/text/text';
import type { Model } from '../models/model';
import { costOf } from '../models/usage';
import { renderStatement } from '../solve/context/render';
import { duration } from './figures';
import type { TrainingCall } from './ports';
import { withPreparedTask } from './prepare-task';
import type { PracticeTask } from './tasks/task';
import type { Estimate } from './training';

/** The reply rules and the advice, and then a reply. */
const TOKENS = { small: { rules: 150, reply: 120 }, usual: { rules: 900, reply: 500 } };
/** A small model runs on this machine's cores, one call at a time; any other, side by side. */
const SECONDS_A_CALL = { small: 10, usual: 4 };
const TASKS_SAMPLED = 3;

export interface Workload {
  readonly tasks: readonly PracticeTask[];
  readonly model: Model;
  readonly rollouts: number;
  /** Calls to the reflector. */
  readonly reflections: number;
}

/** Shows the estimate before anything is spent. A host that declines it has cancelled the call. */
export async function confirmWorkload(call: TrainingCall, workload: Workload): Promise<void> {
  const estimate = await estimateOf(call, workload);
  const { confirmEstimate, emit } = call.host;
  if (!confirmEstimate) return emit({ type: 'notice', text: estimate.message });
  if (await call.deadline.pausedFor(() => confirmEstimate(estimate))) return;
  call.signal.throwIfAborted();
  throw new Fault('usage', 'The estimate was declined.', 'Use fewer tasks, or set a budget.');
}

async function estimateOf(call: TrainingCall, workload: Workload): Promise<Estimate> {
  const { model, rollouts, reflections } = workload;
  const most = `Expect up to ${count(rollouts, 'rollout')}`;
  if (model.agent) {
    return {
      rollouts,
      exceedsCap: false,
      message: `${most}. Each is a run of ${model.name}, whose tokens and time cannot be foreseen.`,
    };
  }

  const { prompt, testSeconds } = await sample(call, workload);
  const size = model.profile.small ? 'small' : 'usual';

  const attempts = rollouts * (1 + call.config.repairs / 2);
  const calls = attempts + reflections;
  const [input, output] = [calls * (prompt + TOKENS[size].rules), calls * TOKENS[size].reply];
  const tokens = Number((input + output).toPrecision(2));
  const cost = costOf(model.price, input, output);
  const seconds =
    calls * SECONDS_A_CALL[size] + (attempts * testSeconds) / call.config.tests.parallel;

  const price = cost ? ` ($${cost.toFixed(2)})` : '';
  const message = `${most}: roughly ${count(tokens, 'token')}${price} and ${duration(seconds)}.`;
  const caps = capsUnder({ tokens, cost, seconds }, call);
  if (caps.length === 0) return { rollouts, message, exceedsCap: false };
  const warning = `That does not fit in your ${caps.join(' or your ')}, so it may stop before it has a result. You can then resume it.`;
  return { rollouts, message: `${message} ${warning}`, exceedsCap: true };
}

/** The caps that the work would run into. Mining may have used some of the time already. */
function capsUnder(
  need: { readonly tokens: number; readonly cost: number | null; readonly seconds: number },
  { budget, deadline }: TrainingCall,
): string[] {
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
