/** The only code that writes to the user's tree. */
import { chmod, chown, readFile, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { inspect } from '../../base/disk';
import { codeOf } from '../../base/fault';
import { writeDurably } from '../../base/store/durable';
import { ensureScratchFolder } from '../../base/store/local-folder';
import { diskRefusal } from '../snapshot/refusal';

export type Content = Uint8Array | null;

export function isSame(a: Content, b: Content): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}

/** `null` when there is no such file. The path must have passed `diskRefusal`. */
export async function readUserFile(root: string, path: string): Promise<Content> {
  try {
    return await readFile(join(root, path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw error;
  }
}

export async function holds(root: string, path: string, content: Content): Promise<boolean> {
  return !diskRefusal(root, path) && isSame(await readUserFile(root, path), content);
}

/** Replaces a file in one step, keeping its mode and owner. `mode` is for one that is not there. */
export async function writeUserFile(
  root: string,
  { path, content, mode }: { path: string; content: Content; mode?: number },
): Promise<void> {
  const file = join(root, path);
  if (!content) return rm(file, { force: true });

  const old = inspect(file);
  const options = { mode: old ? old.mode & 0o7777 : mode };
  try {
    // Staged out of git's sight, so that a kill leaves no stray file in the tree.
    const temporaryFolder = await ensureScratchFolder(root);
    await writeDurably(file, content, { ...options, temporaryFolder });
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    await writeDurably(file, content, options);
  }

  const written = inspect(file);
  if (old && (old.uid !== written?.uid || old.gid !== written.gid)) {
    await chown(file, old.uid, old.gid).catch(() => undefined);
  }
}

/** `choose` picks the execute bits, given the file's mode. Its other permissions stay. */
export async function setExecuteBits(
  root: string,
  path: string,
  choose: (mode: number) => number,
): Promise<void> {
  const file = join(root, path);
  const mode = inspect(file)?.mode;
  if (mode !== undefined) await chmod(file, (mode & 0o7666) | (choose(mode) & 0o111));
}

/** Leaves a folder that holds anything, or that a link now leads to. */
export async function removeEmptyFolder(root: string, folder: string): Promise<void> {
  if (diskRefusal(root, `${folder}/file`)) return;
  await rmdir(join(root, folder)).catch(() => undefined);
}
