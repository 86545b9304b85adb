/** What a reload cuts off may have saved nothing yet, and must not vanish without a word. */
import type { Job } from '../../protocol/sidebar';
import type { App } from '../app';
import type { Folder, StartedSolve } from '../folders';

const keyOf = (folder: Folder): string => `running:${folder.workspace.uri.toString()}`;
const jobKeyOf = (folder: Folder): string => `job:${folder.workspace.uri.toString()}`;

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

/** The same for any other job. */
export function markJob({ context, server }: App, folder: Folder, kind: Job['kind']): () => void {
  void context.workspaceState.update(jobKeyOf(folder), kind === 'solve' ? undefined : kind);
  return () => {
    if (!server.stopped()) void context.workspaceState.update(jobKeyOf(folder), undefined);
  };
}

/** Tells of the work that an earlier window left behind, unless a run does. */
export function reportInterruption({ context }: App, folder: Folder, latestRunAt = ''): void {
  const job = context.workspaceState.get<Job['kind']>(jobKeyOf(folder));
  if (job && !folder.controls) {
    void context.workspaceState.update(jobKeyOf(folder), undefined);
    folder.update({ outcome: { kind: 'interrupted', job } });
  }

  const solve = context.workspaceState.get<StartedSolve>(keyOf(folder));
  if (!solve || folder.controls) return;

  void context.workspaceState.update(keyOf(folder), undefined);
  if (latestRunAt >= solve.startedAt) return;
  folder.lastSolve = solve;
  folder.update({ task: solve.task, outcome: { kind: 'interrupted', job: 'solve' } });
}
