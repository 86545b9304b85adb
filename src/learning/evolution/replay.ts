/** Setting a past task again, to compare two ways of advising a candidate. */
import { Fault } from '../../base/fault';
import type { Patch } from '../../base/patch';
import { mean } from '../../base/statistics';
import type { Assignment } from '../../library/assignment';
import type { Instruction } from '../../library/instructions/instruction';
import { meritsOf, type Performance } from '../../library/instructions/merit';
import { lessonIndexOf } from '../../library/lessons/lesson-index';
import type { Model } from '../../models/model';
import type { PreparedTask } from '../../solve/candidates/prepared-task';
import { chooseLessons } from '../../solve/choose-lessons';
import { performanceOf } from '../../solve/runs/candidate-result';
import { takeBaseline } from '../../solve/scoring/baseline';
import { playWhole, prepareTask } from '../../solve/unattended';
import type { LearningCall } from '../ports';
import type { PastTask } from './replay-buffer';

export interface Replay {
  readonly task: PastTask;
  readonly instructions: readonly Instruction[];
  readonly samples: number;
  readonly model: Model;
}

/**
 * Gives each instruction's mean merit on the task, with the same lessons for all.
 * `undefined` when the task can no longer be set.
 */
export async function replayTask(
  call: LearningCall,
  replay: Replay,
): Promise<number[] | undefined> {
  const { ports, random } = call;
  const { task, instructions, samples, model } = replay;

  async function play(prepared: PreparedTask, reference?: Patch): Promise<number[]> {
    const lessonIndex = lessonIndexOf(await ports.store.library());
    const { settled: lessons } = await chooseLessons(lessonIndex, prepared, { random, reference });
    const sides = instructions.map((instruction) => ({ lessons, instruction }));
    return compareSides(call, prepared, { sides, samples, score: meritsOf });
  }

  if (task.practice === undefined) return withPastTask(call, replay, play);
  return ports.withPracticeTask(call, { id: task.practice, model }, (prepared, { reference }) =>
    play(prepared, reference),
  );
}

/** Each side's mean score, which is first-attempt reward unless another is given. */
export async function compareSides(
  call: LearningCall,
  { statement, config, ...prepared }: PreparedTask,
  options: {
    readonly sides: readonly Pick<Assignment, 'lessons' | 'instruction'>[];
    readonly samples: number;
    readonly score?: (candidates: readonly Performance[]) => number[];
  },
): Promise<number[]> {
  const { sides, samples, score = (all) => all.map(({ firstReward }) => firstReward) } = options;
  // Every sample goes after the same function, so that only the advice differs.
  const context = {
    ...statement.context,
    likelyFunctions: statement.context.likelyFunctions.slice(0, 1),
  };
  const assignments = sides.flatMap((side) =>
    Array.from({ length: samples }, () => ({ ...side, episodes: false, control: false })),
  );

  const { trackers } = await playWhole(
    call,
    { ...prepared, statement: { ...statement, context }, config: { ...config, repairs: 0 } },
    { assignments, random: call.random },
  );
  const scores = score(trackers.map((tracker) => performanceOf(tracker.candidate())));
  return sides.map((_, side) => mean(scores.slice(side * samples, (side + 1) * samples)));
}

const OUTDATED: readonly Fault['kind'][] = ['tests', 'no-test-command', 'needs-network'];

async function withPastTask<Result>(
  call: LearningCall,
  { task, model }: Replay,
  work: (prepared: PreparedTask) => Promise<Result>,
): Promise<Result | undefined> {
  const { ports, config, signal } = call;
  const snapshot = await ports.workspace.reopen(task.snapshot);
  if (!snapshot) return undefined;

  try {
    const suite = await ports.openSuite(snapshot, { ...config.tests, hidesAnswers: true });
    const baseline = await takeBaseline(suite, signal);
    const targets = baseline.failing.filter(({ id }) => task.targets.includes(id));
    if (targets.length === 0) return undefined;

    const testbed = { snapshot, suite, baseline, targets };
    return await work(await prepareTask(call, { testbed, task: task.request, model }));
  } catch (error) {
    // Today's dependencies or test command may not run an old tree.
    const isOutdated = error instanceof Fault && OUTDATED.includes(error.kind);
    if (isOutdated) return undefined;
    throw error;
  } finally {
    await snapshot.close();
  }
}
