/** What the user is told when the server dies, and when to stop bringing it back. */
import * as vscode from 'vscode';
import type { Problem } from '../protocol/problem';
import type { CallName } from '../protocol/server';

const MOST_CRASHES = 3;
const WINDOW_MS = 3 * 60_000;

/** The calls that take long enough for a user to miss them. */
const WORK: Partial<Record<CallName, string>> = {
  solve: 'the solve',
  learn: 'learning from your fix',
  doctor: 'the setup check',
  evolve: 'the evolution',
  train: 'practice',
  evaluate: 'the measurement',
  audit: 'the audit',
  apply: 'Apply',
  undo: 'Undo',
  tryModel: 'the test call',
};

export function createCrashCount(): { add: () => void; tooMany: () => boolean } {
  const times: number[] = [];
  return {
    add: () => void times.push(Date.now()),
    tooMany: () => times.filter((time) => Date.now() - time < WINDOW_MS).length >= MOST_CRASHES,
  };
}

export function crashed(call: CallName, folder: vscode.WorkspaceFolder | undefined): Problem {
  const work = `${WORK[call] ?? 'its work'}${folder ? ` in ${folder.name}` : ''}`;
  const message = `The GRPO server stopped unexpectedly, which ended ${work}. Try again.`;
  return { kind: 'interrupted', message };
}

export async function reportCrashLoop(log: vscode.LogOutputChannel): Promise<void> {
  const message =
    'The GRPO server keeps stopping, so diagnostics and lenses are off. Any GRPO command starts it again.';
  if (await vscode.window.showWarningMessage(message, 'Show Log')) log.show();
}
