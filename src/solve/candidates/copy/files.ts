/**
 * Writes a patch to a copy, and reads what commands did there from the files alone. They may have
 * left anything, so no link is followed, and git runs in our own store and never in their `.git`.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  ensureFolder,
  entriesOf,
  giveWay,
  inspect,
  remove,
  unlessUnreachable,
} from '../../../base/disk';
import { sameBytes, type Patch } from '../../../base/patch';
import type { Changes, LeftOut } from '../../../models/agent';
import { runGit, splitRecords, tryGit, withWorkTree } from '../../../workspace/git';
import { childOf, foldersOf, fromRoot, parentsOf } from '../../../workspace/relative-path';
import type { SlotFolders } from '../../../workspace/slots/slot-reset';
import { isExecutable, isRegular, storeGit } from '../../../workspace/snapshot/object-store';
import { diskRefusal, nameRefusal } from '../../../workspace/snapshot/refusal';
import { LARGEST_FILE, MEGABYTE, withinLimits } from './limits';
import type { View } from './view';

export interface Files {
  /** Makes the files those of the view and the patch. A new file that no patch took stays. */
  hold(patch: Patch, signal: AbortSignal): Promise<void>;
  /** What has changed since `hold`. */
  changes(signal: AbortSignal): Promise<Changes>;
}

interface Content {
  readonly after: Uint8Array | null;
  readonly executable: boolean;
}

interface Place {
  readonly view: View;
  readonly folders: SlotFolders;
  /** In the form of `.gitignore`. */
  readonly ignored: readonly string[];
}

const hasModes = process.platform !== 'win32';
const NO_FILE: Content = { after: null, executable: false };

/** Paths in here are from the top. */
export function trackFiles({ view, folders, ignored }: Place): Files {
  const { site, tree } = view.frozen;
  const git = withWorkTree(storeGit(site), folders);
  const known = foldersOf(tree.keys());
  let held = new Map<string, Content>();
  let edited: string[] = [];
  /** How each link and new file was when it was last seen. A link may have been redirected by us. */
  const told = new Map<string, string>();
  for (const [path, entry] of tree) if (!isRegular(entry)) told.set(path, stampOf(path));

  async function hold(patch: Patch, signal: AbortSignal): Promise<void> {
    const earlier = [...held.keys()];
    held = new Map();
    for (const { path, after, executable } of patch) {
      if (nameRefusal(path)) throw new Error(`No patch may hold ${path}.`);
      held.set(site.prefix + path, {
        after: after && view.shown.patched(path, after),
        executable: executable ?? isExecutable(tree.get(site.prefix + path)),
      });
      told.delete(site.prefix + path);
    }

    const undone = [...new Set([...earlier, ...edited])].filter((path) => !held.has(path));
    for (const path of undone) await put(path, NO_FILE);
    const originals = undone.filter((path) => tree.has(path));
    for (const path of originals) makeWay(path);
    if (originals.length > 0) {
      const input = originals.map((path) => `${path}\0`).join('');
      await runGit(git, ['checkout-index', '--force', '-u', '-z', '--stdin'], { input, signal });
    }
    edited = [];
    for (const [path, content] of held) if (!holds(path, content)) await put(path, content);
  }

  function makeWay(path: string): void {
    for (const folder of parentsOf(path)) ensureFolder(join(folders.tree, folder));
  }

  async function put(path: string, { after, executable }: Content): Promise<void> {
    const file = join(folders.tree, path);
    if (after) makeWay(path);
    if (parentsOf(path).every((folder) => inspect(join(folders.tree, folder))?.isDirectory())) {
      await remove(file);
    }
    if (after) writeFileSync(file, after, { mode: executable ? 0o755 : 0o644, flag: 'wx' });
  }

  function holds(path: string, { after, executable }: Content): boolean {
    const found = contentOf(path, after?.length ?? 0);
    if (typeof found === 'string' || !sameBytes(found.after, after)) return false;
    return !after || !hasModes || found.executable === executable;
  }

  /** What is there, or why it cannot be taken. */
  function contentOf(path: string, mostBytes: number): Content | string {
    const refusal = diskRefusal(folders.tree, path);
    if (refusal) return refusal;
    const file = join(folders.tree, path);
    const stats = inspect(file);
    if (!stats) return NO_FILE;
    if (stats.size > mostBytes) return `it is larger than ${LARGEST_FILE / MEGABYTE} MB`;

    const after = unlessUnreachable(() => readFileSync(file));
    const executable = hasModes ? (stats.mode & 0o100) !== 0 : isExecutable(tree.get(path));
    return after ? { after, executable } : 'it cannot be read';
  }

  function refusalOf(path: string): string | undefined {
    if (!path.startsWith(site.prefix)) return 'it is outside the workspace';
    if (view.isOmitted(path)) return 'it configures an agent';
    return path.endsWith('/') ? 'it is a repository of its own' : undefined;
  }

  /** Git would wait for ever on a pipe that is named like one of its files. */
  async function clearWay(folder: string, signal: AbortSignal): Promise<void> {
    await giveWay(signal);
    ensureFolder(join(folders.tree, folder));
    for (const entry of entriesOf(join(folders.tree, folder))) {
      const path = childOf(folder, entry.name);
      const isLookedAt = path !== '.git' && entry.name !== 'node_modules';
      if (entry.isFIFO()) await remove(join(folders.tree, path));
      else if (entry.isDirectory() && isLookedAt) await clearWay(path, signal);
    }
  }

  async function changedPaths(signal: AbortSignal): Promise<string[]> {
    await clearWay('', signal);
    // Afterwards a file that was only touched is no change.
    await tryGit(git, ['update-index', '-q', '--refresh'], { signal });
    const excluded = ignored.map((pattern) => `--exclude=${pattern}`);
    const [changed, added] = await Promise.all([
      runGit(git, ['diff-files', '--name-only', '-z'], { signal }),
      runGit(git, ['ls-files', '-z', '--others', '--exclude-standard', ...excluded], { signal }),
    ]);

    edited = splitRecords(changed).filter((path) => isRegular(tree.get(path)));
    const links = splitRecords(changed).filter((path) => !isRegular(tree.get(path)));
    const fresh = [...links, ...splitRecords(added)].filter(
      (path) => !held.has(path) && isUntold(path),
    );
    return [
      ...[...held].flatMap(([path, content]) => (holds(path, content) ? [] : path)),
      ...edited.filter((path) => !held.has(path)),
      ...fresh,
    ].sort();
  }

  function stampOf(path: string): string {
    const stats = inspect(join(folders.tree, path));
    return `${stats?.size} ${stats?.ctimeMs}`;
  }

  function isUntold(path: string): boolean {
    const earlier = told.get(path);
    told.set(path, stampOf(path));
    return earlier !== told.get(path);
  }

  async function changes(signal: AbortSignal): Promise<Changes> {
    const files = [];
    const refused: LeftOut[] = [];
    const refuse = (path: string, why: string): number =>
      refused.push({ path, reason: `${why.charAt(0).toUpperCase()}${why.slice(1)}.` });

    const sized = (await changedPaths(signal)).map((path) => ({
      path,
      bytes: inspect(join(folders.tree, path))?.size ?? 0,
    }));
    const { taken, leftOut } = withinLimits(sized, { held, tree, folders: known });
    for (const path of taken) {
      const found = refusalOf(path) ?? contentOf(path, LARGEST_FILE);
      if (typeof found === 'string') refuse(path, found);
      else files.push({ path: fromRoot(site.prefix, path), ...found });
    }
    const all = [...leftOut, ...refused];
    return {
      files,
      leftOut: all.map((one) => ({ ...one, path: fromRoot(site.prefix, one.path) })),
    };
  }

  return { hold, changes };
}
