import type { Snapshot, Workspace } from '../../engine/ports';
import { applyPatch, lastApplied, recover, undoLatest } from './apply';
import { explainCacheError, locateSite, type WorkspaceOptions } from './site';
import type { OpenSlots } from './slot';
import { openSlots } from './slots';
import {
  reopenSnapshot,
  rewindSnapshot,
  takeSnapshot,
  type Frozen,
  type OpenSnapshot,
} from './snapshot';

/** The user's files: frozen for testing, and changed only by apply and undo. Opening does no I/O. */
export function openWorkspace(
  options: WorkspaceOptions,
): Omit<Workspace, 'suite'> & { openSlots: OpenSlots } {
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
      return openSlots(frozenOf(snapshot), { ...slotOptions, commit: snapshot.commit }).catch(
        explainCacheError,
      );
    },
    apply: (patch, source) => applyPatch(options, patch, source),
    undo: () => undoLatest(root),
    lastApplied: () => lastApplied(root),
  };
}
