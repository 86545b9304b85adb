/** A window that closes in the middle of a run cannot say so; the next one does. */
import type { Problem } from '../../protocol/problem';
import type { App } from '../app';
import type { Folder, StartedSolve } from '../folders';

const keyOf = (folder: Folder): string => `running:${folder.workspace.uri.toString()}`;

/** Returns the function to call once the run has ended in the user's sight. */
export function markRunning(
  { context, server }: App,
  folder: Folder,
  solve: StartedSolve,
): () => void {
  void context.workspaceState.update(keyOf(folder), solve);
  return () => {
    if (!server.stopped()) void context.workspaceState.update(keyOf(folder), undefined);
  };
}

export function reportInterruption({ context }: App, folder: Folder): void {
  const solve = context.workspaceState.get<StartedSolve>(keyOf(folder));
  if (!solve || folder.controls) return;

  void context.workspaceState.update(keyOf(folder), undefined);
  const message = 'The last run ended when its window closed. Your files were not changed.';
  folder.lastSolve = solve;
  const problem: Problem = { kind: 'interrupted', message };
  folder.update({ task: solve.task, outcome: { kind: 'problem', job: 'solve', problem } });
}
