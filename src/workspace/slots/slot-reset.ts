import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import {
  emptyFolder,
  ensureFolder,
  giveWay,
  inspect,
  remove,
  removeMisnamed,
  unlessUnreachable,
} from '../../base/disk';
import { Fault } from '../../base/fault';
import type { Patch } from '../../base/patch';
import { GitFault, runGit, withWorkTree } from '../git';
import { isWithin } from '../process/paths';
import { childOf, foldersOf } from '../relative-path';
import type { Frozen } from '../snapshot/frozen';
import { createGitDirectory, isRegular, reportDamage, storeGit } from '../snapshot/object-store';
import { diskRefusal, nameRefusal } from '../snapshot/refusal';
import type { Borrowed } from './dependencies';
import { writeHistoryView, type HistoryView } from './history-view';
import { mirror } from './mirror';

export interface SlotFolders {
  /** The copy of the repository. */
  readonly tree: string;
  readonly scratch: string;
  readonly kept: string;
  /** What confinement needs during one loan. */
  readonly state: string;
  readonly index: string;
  /** Written when the borrowed copies were last true. It holds the path that they were made for. */
  readonly seal: string;
}

export function slotFolders(folder: string): SlotFolders {
  return {
    tree: join(folder, 'tree'),
    scratch: join(folder, 'scratch'),
    kept: join(folder, 'kept'),
    state: join(folder, 'state'),
    index: join(folder, 'index'),
    seal: join(folder, 'seal'),
  };
}

/** What a slot holds before a patch. */
export interface Furnishing {
  readonly frozen: Frozen;
  readonly copied: readonly Borrowed[];
  /** These stay empty folders, for confinement to mount over. */
  readonly layered: readonly Borrowed[];
  /** Where commands see the slot's tree. */
  readonly visibleTop: string;
  /** With the folder of objects that it borrows, as commands see that. */
  readonly history?: { readonly view: HistoryView; readonly objects: string };
}

/** What was built from another snapshot may be of a later commit. */
export async function keepOnlyBuildsOf(snapshot: string, { kept }: SlotFolders): Promise<void> {
  const note = `${kept}-for`;
  if (unlessUnreachable(() => readFileSync(note, 'utf8')) === snapshot) return;
  await emptyFolder(kept);
  writeFileSync(note, snapshot);
}

export async function resetSlot(
  slot: SlotFolders,
  furnishing: Furnishing,
  signal: AbortSignal,
): Promise<void> {
  const { frozen, copied, layered, visibleTop, history } = furnishing;
  await emptyFolder(slot.scratch);
  await emptyFolder(slot.state);
  ensureFolder(slot.kept);

  try {
    await checkOut(slot, furnishing, signal);
  } catch {
    // The last tests may have left anything at all here.
    signal.throwIfAborted();
    await remove(slot.tree);
    await remove(slot.index);
    await checkOut(slot, furnishing, signal).catch((error: unknown) => {
      throw error instanceof GitFault ? reportDamage(frozen.site, error) : error;
    });
  }
  redirectLinks(slot, furnishing);

  const gitFolder = join(slot.tree, '.git');
  if (history) {
    writeHistoryView(history.view, { gitFolder, objects: history.objects });
  } else {
    // Tests that ask git for the top or the files still get an answer.
    createGitDirectory(gitFolder);
    if (existsSync(slot.index)) copyFileSync(slot.index, join(gitFolder, 'index'));
  }

  for (const { path } of layered) mkdirSync(join(slot.tree, path), { recursive: true });
  const seenAt = unlessUnreachable(() => readFileSync(slot.seal, 'utf8'));
  const sealedAt = seenAt === visibleTop ? (inspect(slot.seal)?.ctimeMs ?? 0) : 0;
  for (const { path, source } of copied) {
    const copy = join(slot.tree, path);
    mkdirSync(dirname(copy), { recursive: true });
    await mirror(source, copy, { top: frozen.site.top, visibleTop, sealedAt, signal });
  }
  writeFileSync(slot.seal, visibleTop);
}

/** Git rewrites only the files that differ, and each of those gets the time of day. */
async function checkOut(
  slot: SlotFolders,
  { frozen, copied }: Furnishing,
  signal: AbortSignal,
): Promise<void> {
  const spared = new Set(copied.map(({ path }) => path));
  const folders = foldersOf([...frozen.tree.keys(), ...spared]);

  // `git clean` would leave sockets, nested `.git` folders and read-only folders behind.
  async function clean(folder: string): Promise<void> {
    await giveWay(signal);
    ensureFolder(join(slot.tree, folder));
    for (const entry of readdirSync(join(slot.tree, folder), { withFileTypes: true })) {
      const path = childOf(folder, entry.name);
      const belongs = spared.has(path) || (frozen.tree.has(path) && !entry.isDirectory());
      if (folders.has(path)) await clean(path);
      else if (!belongs) await remove(join(slot.tree, path));
      if (!belongs && entry.name.includes('\uFFFD')) await removeMisnamed(join(slot.tree, folder));
    }
  }
  await clean('');

  rmSync(`${slot.index}.lock`, { force: true });
  const git = withWorkTree(storeGit(frozen.site), slot);
  await runGit(git, ['read-tree', '--reset', '-u', frozen.id], { signal });
}

/** A committed link with an absolute path would lead out of the slot, into the user's tree. */
function redirectLinks(slot: SlotFolders, { frozen, visibleTop }: Furnishing): void {
  const { top } = frozen.site;
  if (visibleTop === top) return;
  for (const [path, entry] of frozen.tree) {
    if (isRegular(entry)) continue;
    const link = join(slot.tree, path);
    const target = inspect(link)?.isSymbolicLink() ? readlinkSync(link) : '';
    if (!isAbsolute(target) || !isWithin(target, top)) continue;
    unlinkSync(link);
    symlinkSync(join(visibleTop, relative(top, target)), link);
  }
}

export function writePatch(root: string, patch: Patch): void {
  for (const { path, after, executable } of patch) {
    const refusal = nameRefusal(path) ?? diskRefusal(root, path);
    if (refusal) {
      throw new Fault('workspace', `${path} cannot be written: ${refusal}.`, 'Use another path.');
    }

    const file = join(root, path);
    const newMode = executable ? 0o755 : 0o644;
    const mode = executable === undefined ? inspect(file)?.mode : newMode;
    rmSync(file, { force: true });
    if (!after) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, after, { mode });
  }
}
