import type { Snapshot, SnapshotOptions, Workspace } from './ports';

/** A look at the workspace that no run will refer to, and that so costs no run its own snapshot. */
export async function withSnapshot<Result>(
  workspace: Workspace,
  work: (snapshot: Snapshot) => Result | Promise<Result>,
  { unsaved }: Pick<SnapshotOptions, 'unsaved'> = {},
): Promise<Result> {
  const snapshot = await workspace.snapshot({ unsaved, disposable: true });
  try {
    return await work(snapshot);
  } finally {
    await snapshot.close();
  }
}
