import type { PlainAction } from './sidebar';
import type { FaultKind } from './values';

export type ProblemKind =
  | FaultKind
  | 'no-folder'
  | 'untrusted'
  | 'setting'
  /** The user did not allow the repository's test command. */
  | 'declined'
  /** The window closed or the server died in the middle of a call. */
  | 'interrupted'
  | 'bug';

/** A failure as the user sees it. The message names the cause and the next step. */
export interface Problem {
  readonly kind: ProblemKind;
  readonly message: string;
}

/** A button that takes the next step. */
export interface Remedy {
  readonly label: string;
  readonly action: PlainAction;
}

const chooseModel: Remedy = { label: 'Choose Model', action: 'chooseModel' };
const setTestCommand: Remedy = { label: 'Set Test Command', action: 'setTestCommand' };
const checkSetup: Remedy = { label: 'Check Setup', action: 'checkSetup' };
const openSettings: Remedy = { label: 'Open Settings', action: 'openSettings' };
const showLog: Remedy = { label: 'Show Log', action: 'showLog' };

/** The likeliest step comes first. */
export const REMEDIES: Record<ProblemKind, readonly Remedy[]> = {
  usage: [],
  workspace: [checkSetup],
  'no-test-command': [setTestCommand],
  tests: [setTestCommand, checkSetup],
  'needs-network': [{ label: 'Allow Network', action: 'allowNetwork' }],
  unconfined: [{ label: 'Review Test Access', action: 'reviewAccess' }],
  'no-model': [chooseModel],
  key: [{ label: 'Set Key', action: 'setKey' }, chooseModel],
  endpoint: [chooseModel, checkSetup],
  agent: [openSettings, checkSetup],
  budget: [openSettings],
  store: [checkSetup],
  conflict: [{ label: 'Show Changes', action: 'showSourceControl' }],
  'no-folder': [{ label: 'Open Folder', action: 'openFolder' }],
  untrusted: [{ label: 'Manage Trust', action: 'manageTrust' }],
  setting: [openSettings],
  declined: [setTestCommand],
  interrupted: [showLog],
  bug: [showLog],
};

export const NO_FOLDER: Problem = {
  kind: 'no-folder',
  message: 'No folder is open. Open the repository that you want to work on.',
};

export const UNTRUSTED: Problem = {
  kind: 'untrusted',
  message:
    'This workspace is not trusted, so its lessons can be read but nothing runs or changes. ' +
    'Trust it to go on.',
};

export const DECLINED: Problem = {
  kind: 'declined',
  message: 'The test command was not allowed, so nothing ran. Try again, or set another command.',
};

export const EMPTY_TASK: Problem = {
  kind: 'usage',
  message: 'The task is empty. Say what should change, or name a failing test.',
};

/** Carries a problem up to whoever shows it. */
export class ProblemError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function unexpected(error: unknown): Problem {
  const cause = error instanceof Error ? error.message : String(error);
  return { kind: 'bug', message: `GRPO Lessons failed unexpectedly (${cause}). The log has more.` };
}
