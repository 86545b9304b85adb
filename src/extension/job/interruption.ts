/** A folder's first solve has no run until it reaches the model, and a reload must not lose its task. */
import type { App } from '../app';
import type { Folder, StartedSolve } from '../folders';

const keyOf = (folder: Folder): string => `running:${folder.workspace.uri.toString()}`;

/** Returns the function to call once the solve has ended in the user's sight. */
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

/** Tells of a solve that an earlier window left behind, unless a run does. */
export function reportInterruption({ context }: App, folder: Folder, latestRunAt = ''): void {
  const solve = context.workspaceState.get<StartedSolve>(keyOf(folder));
  if (!solve || folder.controls) return;

  void context.workspaceState.update(keyOf(folder), undefined);
  if (latestRunAt >= solve.startedAt) return;
  folder.lastSolve = solve;
  folder.update({ task: solve.task, outcome: { kind: 'interrupted', job: 'solve' } });
}
