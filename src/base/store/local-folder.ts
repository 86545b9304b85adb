import { lstat, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, Fault, messageOf } from '../fault';

export const LOCAL = '.grpo/local';

const IGNORE_EVERYTHING = '*\n';
const SCRATCH_LIFE_MS = 60 * 60 * 1000;

/** The absolute path of `.grpo/local/`, which ignores itself before anything else lands there. */
export async function ensureLocalFolder(root: string): Promise<string> {
  const folder = await ensureFolder(root, LOCAL);
  const ignoreFile = join(folder, '.gitignore');

  const entry = await lstat(ignoreFile).catch(() => undefined);
  if (entry?.isFile() && (await readFile(ignoreFile, 'utf8')) === IGNORE_EVERYTHING) return folder;

  if (entry?.isSymbolicLink()) await rm(ignoreFile, { force: true });
  // Written in place, since git would see a temporary file. A torn write is redone on the next call.
  await writeFile(ignoreFile, IGNORE_EVERYTHING, { flush: true });
  return folder;
}

/** Where files wait for their rename, out of git's sight. It clears what killed writers left. */
export async function ensureScratchFolder(root: string): Promise<string> {
  await ensureLocalFolder(root);
  const folder = await ensureFolder(root, `${LOCAL}/scratch`);

  for (const name of await readdir(folder)) {
    const stats = await lstat(join(folder, name)).catch(() => undefined);
    if (stats?.isFile() && Date.now() - stats.mtimeMs > SCRATCH_LIFE_MS) {
      await rm(join(folder, name), { force: true });
    }
  }
  return folder;
}

/** Makes a folder under the root. A cloned repository can hold links, so none is followed. */
export async function ensureFolder(root: string, relative: string): Promise<string> {
  const parts = relative.split('/');

  for (let depth = 1; depth <= parts.length; depth++) {
    const name = parts.slice(0, depth).join('/');
    const path = join(root, name);
    await mkdir(path).catch((error: unknown) => {
      if (codeOf(error) !== 'EEXIST') throw error;
    });

    if (!(await lstat(path)).isDirectory()) {
      throw new Fault(
        'store',
        `${name} is a link or a file, so nothing can be kept in it.`,
        'Remove it, or replace it with a real folder.',
      );
    }
  }
  return join(root, relative);
}

/** A full disk or a read-only checkout is for the user to mend, and no bug of ours. */
export async function explainingDiskErrors<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new Fault(
      'store',
      `Writing to .grpo/ failed (${messageOf(error)}).`,
      'Check that the folder is writable and that the disk has room.',
    );
  }
}
