/** One task of a training batch: its group, and then the reflection on it. */
import { contrastWithFix, type Contrast } from '../../core/lessons/contrast';
import type { Patch } from '../../core/patch';
import type { Rewards, Unreflected } from '../../core/practice/records';
import type { PracticeTask } from '../../core/tasks/task';
import { addUsage, NO_USAGE } from '../../core/usage';
import type { Call } from '../call';
import { canTeach, contrastOf, keepGroup, type Played } from '../learning/from-group';
import { reflect } from '../learning/reflect';
import type { Connection } from '../ports';
import { planOf } from '../solve/brief';
import { guide } from '../solve/guidance';
import { blankRun, conclude } from '../solve/result';
import { playWhole, withArena } from './arena';

export interface Exercise {
  readonly task: PracticeTask;
  /** Names its evidence, which so counts once even if a crash has the task played again. */
  readonly run: string;
  readonly batch: string;
  readonly models: Omit<Connection, 'close'>;
}

/** Plays a group and keeps its evidence. `undefined` when the task can no longer be set. */
export function exercise(
  call: Call,
  { task, models, batch, ...names }: Exercise,
): Promise<{ rewards: Rewards; unreflected?: Unreflected } | undefined> {
  const { solver: model, embedder } = models;
  const { random, host } = call;

  return withArena(call, { task, model }, async (arena, secret) => {
    const request = { task: task.request };
    const guidance = await guide(call, { arena, request, embedder, secret });
    const { waves, advise } = guidance;
    const group = await playWhole(call, arena, { assignments: waves.flat(), advise, random });

    const begun = {
      ...blankRun(task.request, call.ports.now()),
      run: names.run,
      plan: planOf(arena.bench, arena.brief, model.name),
      usage: group.trackers.map((tracker) => tracker.candidate().usage).reduce(addUsage, NO_USAGE),
    };
    const run = conclude(begun, { group, arena, host });
    const rewards = {
      first: run.candidates.map(({ firstReward }) => firstReward ?? 0),
      final: run.candidates.map(({ reward }) => reward ?? 0),
    };

    const practice = { ...secret, task: task.id, batch };
    const played = { run, arena, group, guidance, models, practice };
    if (!canTeach(played)) return { rewards };
    await keepGroup(call, played);
    const contrast = contrastFor(played, secret.reference);
    return { rewards, unreflected: contrast && { task: task.id, run: run.run, contrast } };
  });
}

/** A candidate's own success is the nearer example. The reference stands in where there is none. */
function contrastFor(played: Played, reference: Patch): Contrast | undefined {
  if (played.run.verdict === 'solved' || reference.length === 0) return contrastOf(played.group);
  const tried = played.group.trackers.map((tracker) => {
    const { reward, lessons } = tracker.candidate();
    const { patch, failures } = tracker.work();
    return { patch, failures, lessons, reward: reward ?? 0 };
  });
  return contrastWithFix(reference, tried);
}

/** It sets the task anew, so that it can follow its group in a later call too. */
export async function reflectAfter(
  call: Call,
  { run, contrast }: Unreflected,
  { task, models }: Pick<Exercise, 'task' | 'models'>,
): Promise<void> {
  const { ports, config, random, signal } = call;
  if (!config.lessons.enabled) return;
  await withArena(call, { task, model: models.solver }, ({ brief, bench }, { key }) =>
    reflect(ports, {
      run,
      taskKey: key,
      brief,
      contrast,
      snapshot: bench.snapshot,
      reflector: models.reflector,
      config: config.lessons,
      random,
      signal,
    }),
  );
}
