import * as vscode from 'vscode';
import { ProblemError, unexpected, type Problem } from '../protocol/problem';

/** Logs a failure and puts it in the user's terms. `null` when the user cancelled. */
export function problemOf(error: unknown, log: vscode.LogOutputChannel): Problem | null {
  if (error instanceof vscode.CancellationError) return null;
  if (error instanceof ProblemError) {
    log.warn(error.message);
    return error.problem;
  }
  log.error(error instanceof Error ? error : String(error));
  return unexpected(error);
}

/** Hands a failure back to the form that asked, which still holds what was typed. */
export async function refusalOf<Saved>(
  saving: Promise<Saved>,
  log: vscode.LogOutputChannel,
): Promise<Problem | Saved> {
  try {
    return await saving;
  } catch (error) {
    const problem = problemOf(error, log);
    if (!problem) throw error;
    return problem;
  }
}
