import type { Random } from '../base/random';
import type { Assignment } from '../library/assignment';
import { importedRulesIn } from '../library/rule-files/withheld';
import type { Model } from '../models/model';
import type { Call } from './call';
import { NO_ADVICE } from './candidates/candidate';
import { playGroup, type Group, type GroupOptions } from './candidates/group';
import { equip, type PreparedTask } from './candidates/prepared-task';
import type { Testbed } from './scoring/testbed';
import { writeStatement } from './statement';

export async function prepareTask(
  { ports, config }: Call,
  {
    testbed,
    task,
    model,
  }: { readonly testbed: Testbed; readonly task: string; readonly model: Model },
): Promise<PreparedTask> {
  const { syntax, store } = ports;
  const { profile } = model;
  const importedRules = importedRulesIn(await store.library(), config);
  const statement = await writeStatement({
    request: { task },
    testbed,
    syntax,
    profile,
    config,
    importedRules,
  });
  return equip(ports, { statement, testbed, model, config });
}

/** A group that anything cut short would bias whatever it is compared with, so that throws. */
export async function playWhole(
  { ports, signal }: Call,
  prepared: PreparedTask,
  options: Partial<Pick<GroupOptions, 'advise'>> & {
    readonly assignments: readonly Assignment[];
    readonly random: Random;
  },
): Promise<Group> {
  const { assignments, random, advise = () => Promise.resolve(NO_ADVICE) } = options;
  const group = await playGroup(prepared, {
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
