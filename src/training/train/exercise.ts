/** One task of a training batch: its group, and then the reflection on it. */
import type { Patch } from '../../base/patch';
import { canTeach, contrastOf, keepGroup, tryOf } from '../../learning/from-group';
import { contrastWithFix, tieAmong, type Contrast } from '../../learning/reflection/contrast';
import { reflect } from '../../learning/reflection/reflect';
import { hadToFindOut } from '../../library/evidence/effort';
import type { Connection } from '../../models/model';
import { addUsage, NO_USAGE } from '../../models/usage';
import { guide } from '../../solve/guidance';
import { blankRun, conclude } from '../../solve/result';
import { effortOf } from '../../solve/runs/candidate-result';
import type { Played } from '../../solve/solve';
import { planOf } from '../../solve/statement';
import { playWhole } from '../../solve/unattended';
import type { TrainingCall } from '../ports';
import { withPreparedTask } from '../prepare-task';
import type { Rewards, Unreflected } from '../records';
import type { PracticeTask } from '../tasks/task';

export interface Exercise {
  readonly task: PracticeTask;
  /** Names its evidence, which so counts once even if a crash has the task played again. */
  readonly run: string;
  readonly batch: string;
  readonly models: Omit<Connection, 'close'>;
}

/** Plays a group and keeps its evidence. `undefined` when the task can no longer be set. */
export function exercise(
  call: TrainingCall,
  { task, models, batch, ...names }: Exercise,
): Promise<{ rewards: Rewards; unreflected?: Unreflected } | undefined> {
  const { solver: model, embedder } = models;
  const { random, host } = call;

  return withPreparedTask(call, { task, model }, async (prepared, secret) => {
    const request = { task: task.request };
    const guidance = await guide(call, { prepared, request, embedder, secret });
    const { waves, advise } = guidance;
    const group = await playWhole(call, prepared, { assignments: waves.flat(), advise, random });

    const begun = {
      ...blankRun(task.request, call.ports.now()),
      run: names.run,
      plan: planOf(prepared.testbed, prepared.statement, model.name),
      usage: group.trackers.map((tracker) => tracker.candidate().usage).reduce(addUsage, NO_USAGE),
    };
    const run = conclude(begun, { group, prepared, host });
    const rewards = {
      first: run.candidates.map(({ firstReward }) => firstReward ?? 0),
      final: run.candidates.map(({ reward }) => reward ?? 0),
    };

    const practice = { ...secret, task: task.id, batch };
    const played = { run, prepared, group, guidance, models, practice };
    if (!canTeach(played)) return { rewards };
    await keepGroup(call, played);
    const contrast = contrastFor(played, secret.reference);
    return { rewards, unreflected: contrast && { task: task.id, run: run.run, contrast } };
  });
}

/**
 * A candidate's own success is the nearer example, and the reference stands in where there is none.
 * A tie still teaches, if the candidates had to search or left out a file that the reference changed.
 */
function contrastFor({ run, group }: Played, reference: Patch): Contrast | undefined {
  if (reference.length === 0) return contrastOf(group);
  const tried = group.trackers.map((tracker) => {
    const { patch, failures } = tracker.work();
    return { ...tryOf(tracker), patch, failures, reward: tracker.candidate().reward ?? 0 };
  });
  if (run.verdict !== 'solved') return contrastWithFix(reference, tried);

  const changed = new Set(tried.flatMap(({ patch }) => patch.map(({ path }) => path)));
  const hasMoreToTeach =
    run.candidates.map(effortOf).some(hadToFindOut) ||
    reference.some(({ path }) => !changed.has(path));
  return contrastOf(group) ?? (hasMoreToTeach ? tieAmong(tried) : undefined);
}

/** It sets the task anew, so that it can follow its group in a later call too. */
export async function reflectAfter(
  call: TrainingCall,
  { run, contrast }: Unreflected,
  { task, models }: Pick<Exercise, 'task' | 'models'>,
): Promise<void> {
  const { ports, config, random, signal } = call;
  if (!config.lessons.enabled) return;
  await withPreparedTask(
    call,
    { task, model: models.solver },
    ({ statement, testbed }, { key, reference }) =>
      reflect(ports, {
        run,
        taskKey: key,
        statement,
        contrast,
        reference: {
          patch: reference,
          tests: testbed.replay ? undefined : testbed.targets.map(({ id }) => id),
        },
        snapshot: testbed.snapshot,
        reflector: models.reflector,
        config: config.lessons,
        random,
        signal,
      }),
  );
}
