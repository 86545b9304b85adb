import { lstatSync } from 'node:fs';
import { lstat, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, Fault, messageOf } from '../fault';
import type { FileProblem } from '../file-problem';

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

/** Whether a folder can be read without following a link; if not, and it exists, the problem. */
export function inspectFolder(root: string, folder: string): 'real' | 'missing' | FileProblem {
  const parts = folder.split('/');

  for (let depth = 1; depth <= parts.length; depth++) {
    const file = parts.slice(0, depth).join('/');
    try {
      if (!lstatSync(join(root, file)).isDirectory()) return notAFolder(file);
    } catch (error) {
      return codeOf(error) === 'ENOENT' ? 'missing' : notListed(file, error);
    }
  }
  return 'real';
}

export function notAFolder(file: string): FileProblem {
  const message = 'This is a link or a file, and is not followed. Put a real folder here.';
  return { file, line: 1, severity: 'error', message };
}

export function notListed(file: string, error: unknown): FileProblem {
  const message = `The folder cannot be read (${messageOf(error)}). Check its permissions.`;
  return { file, line: 1, severity: 'error', message };
}
