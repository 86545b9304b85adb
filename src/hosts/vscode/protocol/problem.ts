import type { FaultKind, Remedy } from './values';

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
  readonly remedies?: readonly Remedy[];
}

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
