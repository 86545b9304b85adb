import type { Patch } from '../../base/patch';
import type { Syntax } from '../../code/syntax/syntax';
import type { Config } from '../../library/config';
import type { Model } from '../../models/model';
import type { TaskStatement } from '../context/context';
import type { SolvePorts } from '../ports';
import { createJudge, type Judge } from '../scoring/judge';
import type { Testbed } from '../scoring/testbed';
import type { Authoring } from './author';
import type { Sandboxes } from './sandbox/sandbox';

/** What the candidates of one task share. */
export interface PreparedTask {
  readonly statement: TaskStatement;
  readonly testbed: Testbed;
  readonly judge: Judge;
  readonly sandboxes: Sandboxes;
  readonly model: Model;
  readonly authoring: Authoring;
  readonly syntax: Syntax;
  readonly config: Config;
  /** In a follow-up: what every candidate starts from. */
  readonly earlierPatch?: Patch;
  /** The targets that it fixes. */
  readonly fixedEarlier?: readonly string[];
}

const NO_SHELL: Sandboxes = { kind: 'unavailable', why: 'This kind of candidate needs none.' };

export async function equip(
  { syntax, authoringFor, openSandboxes }: SolvePorts,
  task: Omit<PreparedTask, 'judge' | 'sandboxes' | 'authoring' | 'syntax'>,
): Promise<PreparedTask> {
  const { statement, testbed, model } = task;
  const authoring = authoringFor(model);
  const sandboxes = authoring.usesShell
    ? await openSandboxes({ snapshot: testbed.snapshot, statement })
    : NO_SHELL;
  return { ...task, judge: createJudge(testbed), sandboxes, authoring, syntax };
}
