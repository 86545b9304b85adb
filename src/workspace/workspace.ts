import type { Patch } from '../base/patch';
import { applyPatch, lastApplied, recover, undoLatest } from './apply/apply';
import type { Applied } from './apply/journal';
import { explainCacheError, locateSite, type WorkspaceOptions } from './site';
import type { OpenSlots } from './slots/slot';
import { openSlots } from './slots/slots';
import type { Frozen } from './snapshot/frozen';
import type { RewindOptions } from './snapshot/revision';
import {
  reopenSnapshot,
  rewindSnapshot,
  takeSnapshot,
  type OpenSnapshot,
  type Snapshot,
  type SnapshotOptions,
} from './snapshot/snapshot';

export interface Workspace {
  /** Freezes the workspace without changing it. The caller must `close` the snapshot. */
  snapshot(options: SnapshotOptions): Promise<Snapshot>;
  /** An earlier snapshot, with today's dependencies; `undefined` once it has left the cache. */
  reopen(id: string): Promise<Snapshot | undefined>;
  /**
   * The snapshot without its changes since a git revision. `kept` are the paths, from the top, that
   * differ and could not be taken back. The caller must `close` the new snapshot.
   */
  rewind(
    snapshot: Snapshot,
    options: RewindOptions,
  ): Promise<{ snapshot: Snapshot; kept: readonly string[] }>;
  /** Writes a patch to the user's tree, all or nothing. Throws a `conflict` rather than overwrite. */
  apply(patch: Patch, source: Pick<Applied, 'run' | 'candidate'>): Promise<Applied>;
  /** Takes back the latest apply not yet undone, if its files are unchanged since. */
  undo(): Promise<Applied>;
  /** What `undo` would take back. */
  lastApplied(): Promise<Applied | undefined>;
}

/** The user's files: frozen for testing, and changed only by apply and undo. Opening does no I/O. */
export function openWorkspace(options: WorkspaceOptions): Workspace & { openSlots: OpenSlots } {
  const { root } = options;
  const taken = new WeakMap<Snapshot, Frozen>();

  function remember({ snapshot, frozen }: OpenSnapshot): Snapshot {
    taken.set(snapshot, frozen);
    return snapshot;
  }

  function frozenOf(snapshot: Snapshot): Frozen {
    const frozen = taken.get(snapshot);
    if (!frozen) throw new Error('This workspace did not take that snapshot.');
    return frozen;
  }

  return {
    async snapshot(snapshotOptions) {
      const site = await locateSite(options).catch(explainCacheError);
      await recover(root);
      return remember(await takeSnapshot(site, snapshotOptions).catch(explainCacheError));
    },
    async reopen(id) {
      const site = await locateSite(options).catch(explainCacheError);
      const opened = await reopenSnapshot(site, id).catch(explainCacheError);
      return opened && remember(opened);
    },
    async rewind(snapshot, rewinding) {
      const rewound = await rewindSnapshot(frozenOf(snapshot), rewinding).catch(explainCacheError);
      return { snapshot: remember(rewound), kept: rewound.kept };
    },
    async openSlots(snapshot, slotOptions) {
      return openSlots(frozenOf(snapshot), snapshot, slotOptions).catch(explainCacheError);
    },
    apply: (patch, source) => applyPatch(options, patch, source),
    undo: () => undoLatest(root),
    lastApplied: () => lastApplied(root),
  };
}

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
