import type { ZodDefault, ZodNumber } from 'zod';
import { Fault } from '../base/fault';
import { configSchema } from '../library/config';
import type { Budget } from '../models/meter';
import type { UnsavedFile } from '../workspace/snapshot/unsaved';
import type { Choice } from './apply';
import type { Focus } from './context/context';

const LONGEST_TASK = 20_000;

/** Refuses what can be refused before anything has run. */
export function checkRequest({
  task,
  candidates,
  repairs,
  targets = [],
  writeTests,
  continues,
}: SolveRequest): void {
  if (task.trim() === '') {
    throw new Fault(
      'usage',
      'The task is empty.',
      'Say what should change, or which test should pass.',
    );
  }
  if (task.length > LONGEST_TASK) {
    throw new Fault(
      'usage',
      `The task has ${task.length} characters, and the limit is ${LONGEST_TASK}.`,
      'Shorten it, or put the details in a file and name that file.',
    );
  }
  if (targets.some((name) => name.trim() === '')) {
    throw new Fault('usage', 'A target is empty.', "Give a test's name, or leave the target out.");
  }

  if (writeTests && targets.length > 0) {
    throw new Fault(
      'usage',
      'Drafted tests become the targets, so none can be named.',
      'Leave out one or the other.',
    );
  }

  if (writeTests && continues) {
    const fix = 'Leave out one or the other. Candidates add tests of their own.';
    throw new Fault('usage', 'Tests cannot be drafted for a follow-up.', fix);
  }

  checkAmount(
    'candidates',
    candidates === 'auto' ? undefined : candidates,
    configSchema.shape.candidates,
  );
  checkAmount('repairs', repairs, configSchema.shape.repairs);
}

/** Holds a number that was asked for to the limits of its setting. */
export function checkAmount(
  name: string,
  amount: number | undefined,
  setting: ZodDefault<ZodNumber>,
): void {
  if (setting.safeParse(amount).success) return;
  const { minValue, maxValue } = setting.unwrap();
  throw new Fault(
    'usage',
    `The number of ${name} cannot be ${amount}.`,
    `Give a whole number from ${minValue} to ${maxValue}.`,
  );
}

export interface SolveRequest {
  readonly task: string;
  /** Makes the task a follow-up to a run: by default the latest, and what was applied of it, or its winner. */
  readonly continues?: Choice;
  /** `auto` starts with two, and widens to the configured size unless both solve the task. */
  readonly candidates?: number | 'auto';
  /** Stops at the first verified winner. A group cut short is no evidence, so nothing is learned. */
  readonly first?: boolean;
  readonly repairs?: number;
  /** Names, or parts of names, of the tests to turn green. */
  readonly targets?: readonly string[];
  /** Files that the model must see. */
  readonly files?: readonly string[];
  /** Protected files that candidates may change for this task. */
  readonly unlocked?: readonly string[];
  /**
   * Puts drafted tests up for review first. When absent, tests that were approved for this task
   * are used unasked, and the host may offer to draft some for a task with no target.
   */
  readonly writeTests?: boolean;
  /** Drafts anew, though the task has a draft. */
  readonly redraft?: boolean;
  /** How the task was worded when it was last tried. Its drafted tests come along. */
  readonly earlierWording?: string;
  readonly unsaved?: readonly UnsavedFile[];
  readonly focus?: Focus;
  /** `false` uses the library but adds nothing to it or its evidence. */
  readonly learn?: boolean;
  readonly budget?: Budget;
  /** Fixes every random choice. */
  readonly seed?: number;
}

/** A group that is stopped at its first winner compares nothing, so it teaches nothing. */
export function learnsFrom({ learn, first }: SolveRequest): boolean {
  return learn !== false && !first;
}
