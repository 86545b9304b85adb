import { Fault } from '../../base/fault';
import { shuffled, weightedOrder } from '../../base/random';
import { mean } from '../../base/statistics';
import { count } from '../../base/text/text';
import { findVariant } from '../../library/edit-instructions';
import { ORIGINAL } from '../../library/instructions/built-in';
import { ruleOn, STAGE, type Pair, type Ruling } from '../../library/instructions/gate';
import type { Instruction } from '../../library/instructions/instruction';
import { populationOf, withStatus } from '../../library/instructions/population';
import { record } from '../../library/record';
import { createMeter, type Budget } from '../../models/meter';
import type { Connection, Model } from '../../models/model';
import { requireReflector } from '../../models/reflector';
import { totalTokens } from '../../models/usage';
import { withCall } from '../../solve/call';
import type { SolveHost } from '../../solve/host';
import type { LearningCall, LearningPorts } from '../ports';
import { writeChildren } from './children';
import { replayTask } from './replay';
import { drawFailures, FEWEST_FAILURES, type PastTask } from './replay-buffer';

/** Evolution on demand, which only the command's own budget limits. */
export function evolve(
  ports: LearningPorts,
  request: EvolveRequest,
  host: SolveHost,
): Promise<Evolution> {
  return withCall({ ports, host, ...request }, async (call) => {
    const { failures } = await ports.replay.read();
    const tooFew = new Fault(
      'usage',
      `Evolution learns from at least ${FEWEST_FAILURES} failed attempts, and this checkout has seen ${failures.length}.`,
      'Solve a few more tasks first.',
    );
    if (failures.length < FEWEST_FAILURES) throw tooFew;

    const models = await call.connect();
    requireReflector(models);
    host.emit({ type: 'step', step: 'learning' });
    const evolution = await evolveIn(call, { models, parent: request.parent });
    if (!evolution) throw tooFew;
    return evolution;
  });
}

/** A practice task, as far as the gate knows it. */
interface ValidationTask {
  readonly id: string;
  readonly request: string;
  readonly targets: readonly string[];
}

interface Options {
  readonly models: Omit<Connection, 'close'>;
  readonly parent?: string;
  /** The most tokens to spend. What it leaves undecided is decided in daily work. */
  readonly allowance?: number;
  /** Set in training: the gate's tasks. A spent budget then ends it all, to be resumed. */
  readonly validation?: readonly ValidationTask[];
}

/** failures → children → screening → the gate. `undefined` when there is too little to go on. */
export async function evolveIn(
  call: LearningCall,
  options: Options,
): Promise<Evolution | undefined> {
  const { ports, random } = call;
  const { validation } = options;
  const config = call.config.instructions;
  const limited: Limited = validation ? (step) => step : (step) => withinBudget(step, undefined);
  const meter = createMeter({ maxTokens: options.allowance });
  const [model, reflector] = [
    meter.metered(options.models.solver),
    meter.metered(options.models.reflector),
  ];

  const buffer = await ports.replay.read();
  if (buffer.failures.length < FEWEST_FAILURES) return undefined;
  const library = await ports.store.library();
  const population = populationOf(library, config);
  const parent: Instruction =
    options.parent === undefined
      ? (weightedOrder(withStatus(population, 'active'), ({ share }) => share, random)[0] ??
        ORIGINAL)
      : findVariant(population, options.parent);

  const own = buffer.failures.filter(({ instruction }) => instruction === parent.id);
  const failures = drawFailures(
    own.length >= FEWEST_FAILURES ? own : buffer.failures,
    config,
    random,
  );
  const childRequest = writeChildren(call, { parent, failures, population, library, reflector });
  const children =
    options.allowance === undefined ? await childRequest : await withinBudget(childRequest, []);
  if (children.length === 0 && totalTokens(meter.usage()) === 0) return undefined;

  const prompting = [...new Map(failures.map(({ task }) => [task.key, task])).values()];
  const child = await screen(call, { children, tasks: prompting, model, limited });
  const others = buffer.tasks.filter(({ key }) => !prompting.some((task) => task.key === key));
  const heldOut = validation ? toppedUp(validation, others) : others;
  const ruling = child && (await gate(call, { child, parent, tasks: heldOut, model, limited }));

  // Only a child that will be used becomes a file. The rest are remembered, so as not to return.
  const kept = child && ruling?.result !== 'rejected' ? [child] : [];
  const rejected = children.filter((one) => !kept.includes(one)).map(({ text }) => text);
  await record(ports, () => ({
    addInstructions: kept,
    events: [
      { type: 'evolution', parent: parent.id, tokens: totalTokens(meter.usage()), rejected },
      ...(child && ruling
        ? [{ type: 'gate' as const, child: child.id, parent: parent.id, ...ruling }]
        : []),
    ],
  }));

  const outcome = child && ruling ? { ...child, ...ruling } : null;
  return { parent: parent.id, child: outcome, message: describe(outcome) };
}

/** The gate rules on no fewer than one stage, so tasks that did not prompt the child make that up. */
function toppedUp(validation: readonly ValidationTask[], others: readonly PastTask[]): PastTask[] {
  const own = validation.map(({ id, request, targets }) => ({
    key: id,
    request,
    snapshot: '',
    targets: [...targets],
    practice: id,
  }));
  return [...own, ...others.toReversed().slice(0, Math.max(0, STAGE - own.length))];
}

/** Decides whether a spent budget ends only this step. */
type Limited = (step: Promise<void>) => Promise<void>;

interface Contest {
  readonly tasks: readonly PastTask[];
  readonly model: Model;
  readonly limited: Limited;
}

/** The child that does best on the tasks whose failures prompted it, as far as the tokens go. */
async function screen(
  call: LearningCall,
  { children, tasks, model, limited }: Contest & { children: Instruction[] },
): Promise<Instruction | undefined> {
  const rounds: number[][] = [];
  const play = async (): Promise<void> => {
    for (const [done, task] of tasks.entries()) {
      report(call, `Screening ${children.length} new instructions`, done / tasks.length);
      const merits = await replayTask(call, { task, instructions: children, samples: 1, model });
      if (merits) rounds.push(merits);
    }
  };
  if (children.length > 1) await limited(play());

  const scores = children.map((_, index) => mean(rounds.map((merits) => merits[index] ?? 0)));
  return children[scores.indexOf(Math.max(...scores))];
}

async function gate(
  call: LearningCall,
  options: Contest & { child: Instruction; parent: Instruction },
): Promise<Ruling> {
  const { child, parent, tasks, model, limited } = options;
  const config = call.config.instructions;
  const pairs: Pair[] = [];

  const play = async (): Promise<void> => {
    for (const task of shuffled(tasks, call.random)) {
      if (ruleOn(pairs, { stage: STAGE, total: config.gateTasks }, config)) return;
      const planned = Math.min(tasks.length, config.gateTasks);
      report(call, 'Comparing the child with its parent', pairs.length / planned);
      const instructions = [child, parent];
      const merits = await replayTask(call, {
        task,
        instructions,
        samples: config.gateSamples,
        model,
      });
      if (merits) pairs.push({ child: merits[0] ?? 0, parent: merits[1] ?? 0 });
    }
  };
  if (tasks.length >= STAGE) await limited(play());

  const gain = mean(pairs.map((pair) => pair.child - pair.parent));
  const undecided = { result: 'inconclusive', pairs: pairs.length, gain } as const;
  return ruleOn(pairs, { stage: STAGE, total: Math.max(STAGE, pairs.length) }, config) ?? undecided;
}

/** A spent budget ends a step, and keeps what the step has finished. */
function withinBudget<T>(step: Promise<T>, otherwise: T): Promise<T> {
  return step.catch((error: unknown) => {
    if (error instanceof Fault && error.kind === 'budget') return otherwise;
    throw error;
  });
}

function report({ host }: LearningCall, what: string, fraction: number): void {
  host.emit({ type: 'progress', progress: { what, fraction } });
}

function describe(child: Evolution['child']): string {
  if (!child) return 'The model wrote no usable new instruction.';
  const points = `${child.gain >= 0 ? '+' : ''}${Math.round(child.gain * 100)} points`;
  const record = `${points} against its parent on ${count(child.pairs, 'held-out task')}`;
  const fates = {
    promoted: `was promoted, at ${record}`,
    rejected: `was rejected, at ${record}`,
    inconclusive: `is inconclusive (${child.pairs > 0 ? record : `it takes ${STAGE} other past tasks, and the tokens to replay them`}), and gets one candidate a group until that is decided`,
  };
  return `A new instruction ${fates[child.result]}: "${child.text}"`;
}

export interface EvolveRequest {
  /** Drawn from the population by default. */
  readonly parent?: string;
  readonly budget?: Budget;
  readonly seed?: number;
}

export interface Evolution {
  readonly parent: string;
  /** `null` when the model wrote nothing usable. */
  readonly child: (Instruction & Ruling) | null;
  readonly message: string;
}
