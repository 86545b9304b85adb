import { basename, join } from 'node:path';
import { shortHash } from '../base/hash';

/** Where one workspace keeps its things in the user's cache. */
export interface CacheLayout {
  readonly folder: string;
  /** A file that holds the workspace's path, and is rewritten at each use. */
  readonly lastUse: string;
  readonly git: string;
  /** A folder for each slot, by its number. */
  readonly slots: string;
  /** Small files that the runners keep between runs. */
  readonly notes: string;
  /** What is worked out from the user's history for the slots' view of it. */
  readonly history: string;
  readonly locks: string;
  /** Held while the private index changes, and while the folder is swept. */
  readonly indexLock: string;
  /** Claimed by each open snapshot. */
  readonly readers: string;
}

/** The rest of the cache belongs to others, such as the built-in model. */
export function workspacesFolder(cacheFolder: string): string {
  return join(cacheFolder, 'workspaces');
}

/** Worktrees of one repository share its test databases and ports, so they share these locks. */
export function slotLocksFolder(cacheFolder: string, repository: string): string {
  return join(workspacesFolder(cacheFolder), 'turns', shortHash(repository, 12));
}

export const WORKSPACE_FOLDER_NAME = /^[\w-]*-[0-9a-f]{12}$/;

export function layoutFor(cacheFolder: string, root: string): CacheLayout {
  const label = basename(root).replace(/\W+/g, '-').slice(0, 20);
  return layoutAt(join(workspacesFolder(cacheFolder), `${label}-${shortHash(root, 12)}`));
}

export function layoutAt(folder: string): CacheLayout {
  const locks = join(folder, 'locks');
  return {
    folder,
    lastUse: join(folder, 'last-use'),
    git: join(folder, 'git'),
    slots: join(folder, 'slots'),
    notes: join(folder, 'notes'),
    history: join(folder, 'history'),
    locks,
    indexLock: join(locks, 'index'),
    readers: join(locks, 'readers'),
  };
}
