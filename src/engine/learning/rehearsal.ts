/** Setting a past task again, to compare two ways of advising a candidate. */
import type { Assignment } from '../../core/assignment';
import { Fault } from '../../core/fault';
import type { Instruction } from '../../core/instruction';
import type { PastTask } from '../../core/instructions/replay';
import type { Patch } from '../../core/patch';
import { mean } from '../../core/statistics';
import type { Call } from '../call';
import type { Model } from '../ports';
import { arenaOn, playWhole, withArena } from '../practice/arena';
import { takeBaseline } from '../solve/baseline';
import type { Arena } from '../solve/candidate';
import { taskUseCases } from '../tasks/api';
import { chooseLessons, shelfOf } from './shelf';

export interface Rehearsal {
  readonly task: PastTask;
  readonly instructions: readonly Instruction[];
  readonly samples: number;
  readonly model: Model;
}

/**
 * Gives each instruction's mean first-attempt reward on the task, with the same lessons for all.
 * `undefined` when the task can no longer be set.
 */
export async function rehearse(call: Call, rehearsal: Rehearsal): Promise<number[] | undefined> {
  const { ports, random } = call;
  const { task, instructions, samples, model } = rehearsal;

  async function play(arena: Arena, reference?: Patch): Promise<number[]> {
    const shelf = shelfOf(await ports.store.library());
    const { settled: lessons } = await chooseLessons(shelf, arena, { random, reference });
    const sides = instructions.map((instruction) => ({ lessons, instruction }));
    return compareSides(call, arena, { sides, samples });
  }

  if (task.practice === undefined) return withPastArena(call, rehearsal, play);
  const known = (await taskUseCases(ports).tasks()).find(({ id }) => id === task.practice);
  return (
    known &&
    withArena(call, { task: known, model }, (arena, { reference }) => play(arena, reference))
  );
}

/** Each side's mean first-attempt reward. */
export async function compareSides(
  call: Call,
  { brief, config, ...arena }: Arena,
  options: {
    readonly sides: readonly Pick<Assignment, 'lessons' | 'instruction'>[];
    readonly samples: number;
  },
): Promise<number[]> {
  const { sides, samples } = options;
  // Every sample goes after the same function, so that only the advice differs.
  const context = { ...brief.context, suspects: brief.context.suspects.slice(0, 1) };
  const assignments = sides.flatMap((side) =>
    Array.from({ length: samples }, () => ({ ...side, episodes: false, control: false })),
  );

  const { trackers } = await playWhole(
    call,
    { ...arena, brief: { ...brief, context }, config: { ...config, repairs: 0 } },
    { assignments, random: call.random },
  );
  const rewards = trackers.map((tracker) => tracker.candidate().firstReward ?? 0);
  return sides.map((_, side) => mean(rewards.slice(side * samples, (side + 1) * samples)));
}

const OUTDATED: readonly Fault['kind'][] = ['tests', 'no-test-command', 'needs-network'];

async function withPastArena<Result>(
  call: Call,
  { task, model }: Rehearsal,
  work: (arena: Arena) => Promise<Result>,
): Promise<Result | undefined> {
  const { ports, config, signal } = call;
  const snapshot = await ports.workspace.reopen(task.snapshot);
  if (!snapshot) return undefined;

  try {
    const suite = await ports.workspace.suite(snapshot, { ...config.tests, hidesAnswers: true });
    const baseline = await takeBaseline(suite, signal);
    const targets = baseline.failing.filter(({ id }) => task.targets.includes(id));
    if (targets.length === 0) return undefined;

    const bench = { snapshot, suite, baseline, targets };
    return await work(await arenaOn(call, { bench, task: task.request, model }));
  } catch (error) {
    // Today's dependencies or test command may not run an old tree.
    const isOutdated = error instanceof Fault && OUTDATED.includes(error.kind);
    if (isOutdated) return undefined;
    throw error;
  } finally {
    await snapshot.close();
  }
}
