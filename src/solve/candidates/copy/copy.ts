/** One candidate's copy of a view: a slot of its own, which no test run shares. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { emptyFolder, remove } from '../../../base/disk';
import { tryLock, type Release } from '../../../base/lock';
import type { Bubblewrap } from '../../../workspace/process/bubblewrap';
import type { Mounts } from '../../../workspace/process/confine';
import { foldersOf, outermostBeyond } from '../../../workspace/relative-path';
import { type Site } from '../../../workspace/site';
import { installedElsewhere, installedWithin } from '../../../workspace/slots/answers';
import { resetSlot, slotFolders, type SlotFolders } from '../../../workspace/slots/slot-reset';
import { canBeLayered } from '../../../workspace/slots/slots';
import { trackFiles, type Files } from './files';
import type { View } from './view';

export interface Copy extends Files {
  /** From 1, and unlike that of any other open copy of its kind. */
  readonly number: number;
  readonly folders: SlotFolders;
  /** The workspace's root in it, as we see it. */
  readonly root: string;
  /** Where commands see the top of the repository. */
  readonly visibleTop: string;
  /** What puts it in the place of the user's tree, under bubblewrap. */
  readonly mounts: Required<Mounts>;
  readonly close: Release;
}

interface CopyOptions {
  /** An agent's copy holds secrets, so a shell never gets its folder. */
  readonly kind: 'agent' | 'shell';
  readonly bubblewrap: Bubblewrap | undefined;
  readonly signal: AbortSignal;
}

/** What agents and the tools that they run leave behind. It counts only for new files. */
const SCRATCH_FILES = `
  .aider* .claude/ .codex/ .gemini/ .opencode/ .grpo/ *.traj.json
  node_modules .venv/ __pycache__/ *.pyc *.egg-info/ .tox/ .gradle/
  .pytest_cache/ .mypy_cache/ .ruff_cache/ .hypothesis/ .coverage .nyc_output/ .eslintcache
  *.orig *.rej *.swp nohup.out .DS_Store
`
  .trim()
  .split(/\s+/);

/** It never waits for another copy. The caller must `close` it. */
export async function makeCopy(
  view: View,
  { kind, bubblewrap, signal }: CopyOptions,
): Promise<Copy> {
  const { frozen } = view;
  const { site } = frozen;
  const borrowed = [...view.installed, ...view.code];
  const layered = view.installed.filter((item) => canBeLayered(item, bubblewrap));
  const copied = borrowed.filter((item) => !layered.includes(item));

  const held = foldersOf(frozen.tree.keys());
  const roots = [...new Set(borrowed.map(({ path }) => outermostBeyond(held, path)))];
  const ignored = [...SCRATCH_FILES, ...roots.map(literalPattern)];

  const { snapshot } = view.shown;
  const isPractice = snapshot.base !== undefined;
  const answers = isPractice ? await installedWithin(snapshot, view.installed) : [];
  const isLayered = (path: string): boolean =>
    layered.some((item) => path.startsWith(`${item.path}/`));

  const { number, close } = firstFree(site, kind);
  const folders = slotFolders(join(site.cache.slots, `${kind}-${number}`));
  const visibleTop = bubblewrap ? site.top : folders.tree;
  const root = resolve(folders.tree, site.prefix);
  try {
    // What an earlier task built there may be a practice task's answer.
    if (isPractice) await emptyFolder(folders.kept);
    await resetSlot(folders, { frozen, copied, layered, visibleTop }, signal);
    for (const path of answers) if (!isLayered(path)) await remove(join(folders.tree, path));
    await view.history.writeTo(join(folders.tree, '.git'), signal);
    writeFileSync(join(folders.tree, '.git', 'info', 'exclude'), `${ignored.join('\n')}\n`);
    mkdirSync(root, { recursive: true });
  } catch (error) {
    close();
    throw error;
  }

  const mounts = {
    writable: [
      { source: folders.tree, target: site.top },
      ...[folders.scratch, folders.kept].map((folder) => ({ source: folder, target: folder })),
    ],
    layered: layered.map(({ path, source }) => ({ source, target: join(site.top, path) })),
    covered: answers.filter(isLayered).map((path) => join(site.top, path)),
    stateFolder: folders.state,
  };
  const files = trackFiles({ view, folders, ignored });
  return { ...files, number, folders, root, visibleTop, mounts, close };
}

/** In a practice task, the copies of the project outside the repository that a command could read. */
export async function answersOutside(
  { shown: { snapshot }, frozen: { site } }: View,
  readable: readonly string[],
): Promise<string[]> {
  return snapshot.base === undefined ? [] : installedElsewhere(snapshot, { site, readable });
}

function firstFree(site: Site, kind: string): Pick<Copy, 'number' | 'close'> {
  for (let number = 1; ; number++) {
    const close = tryLock(join(site.cache.locks, `${kind}-copy-${number}`));
    if (close) return { number, close };
  }
}

function literalPattern(path: string): string {
  return `/${path.replace(/[\\*?[]/g, '\\$&')}`;
}
