/** Setting a task whose answer is known, and playing it with nobody watching. */
import type { Assignment } from '../../core/assignment';
import type { Secret } from '../../core/practice/answers';
import type { Random } from '../../core/random';
import type { PracticeTask } from '../../core/tasks/task';
import type { Call } from '../call';
import { importedRulesIn } from '../exports/imported';
import type { Model } from '../ports';
import { writeBrief } from '../solve/brief';
import { NO_ADVICE, type Arena } from '../solve/candidate';
import { playGroup, type Group, type GroupOptions } from '../solve/group';
import type { Bench } from '../solve/bench';
import { createJudge } from '../solve/judge';
import { withStage } from '../tasks/stage';

export async function arenaOn(
  { ports: { syntax, store }, config }: Call,
  { bench, task, model }: { readonly bench: Bench; readonly task: string; readonly model: Model },
): Promise<Arena> {
  const { profile } = model;
  const importedRules = importedRulesIn(await store.library(), config);
  const brief = await writeBrief({
    request: { task },
    bench,
    syntax,
    profile,
    config,
    importedRules,
  });
  return { brief, bench, judge: createJudge(bench), model, syntax, config };
}

/** `undefined` when the task can no longer be set. */
export function withArena<Result>(
  call: Call,
  { task, model }: { readonly task: PracticeTask; readonly model: Model },
  work: (arena: Arena, secret: Secret) => Promise<Result>,
): Promise<Result | undefined> {
  return withStage(call, task, async ({ bench, key, reference }) => {
    const arena = await arenaOn(call, { bench, task: task.request, model });
    return work(arena, { key, reference });
  });
}

/** A group that anything cut short would bias whatever it is compared with, so that throws. */
export async function playWhole(
  { ports, signal }: Call,
  arena: Arena,
  options: Partial<Pick<GroupOptions, 'advise'>> & {
    readonly assignments: readonly Assignment[];
    readonly random: Random;
  },
): Promise<Group> {
  const { assignments, random, advise = () => Promise.resolve(NO_ADVICE) } = options;
  const group = await playGroup(arena, {
    waves: [assignments],
    advise,
    stopAtFirst: false,
    random,
    signal,
    now: ports.now,
    onChange: () => undefined,
  });
  signal.throwIfAborted();
  if (group.faults[0]) throw group.faults[0];
  return group;
}
