import { randomBytes } from 'node:crypto';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../fault';

export interface DurableOptions {
  readonly mode?: number;
  /** Where the bytes wait for the rename: by default beside the file, and always on its volume. */
  readonly temporaryFolder?: string;
}

const RENAME_TRIES = 8;

/** After a crash or a power cut the path holds either its old bytes or all of the new ones. */
export async function writeDurably(
  path: string,
  bytes: Uint8Array | string,
  options: DurableOptions = {},
): Promise<void> {
  const folder = dirname(path);
  const name = `.grpo-${process.pid}-${randomBytes(6).toString('hex')}.tmp`;
  const temporary = join(options.temporaryFolder ?? folder, name);

  await mkdir(folder, { recursive: true });
  try {
    await writeAndFlush(temporary, bytes, options.mode);
    await renamePatiently(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
  await flushFolder(folder);
}

async function writeAndFlush(
  path: string,
  bytes: Uint8Array | string,
  mode?: number,
): Promise<void> {
  const file = await open(path, 'wx', mode);
  try {
    await file.writeFile(bytes);
    // The umask narrowed the mode that `open` was given.
    if (mode !== undefined) await file.chmod(mode);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** On Windows a virus scanner or an indexer that holds the file makes a rename fail for a moment. */
async function renamePatiently(from: string, to: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return await rename(from, to);
    } catch (error) {
      const isHeld = ['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '');
      if (process.platform !== 'win32' || !isHeld || tries === RENAME_TRIES) throw error;
      await sleep(25 * tries);
    }
  }
}

/** A rename survives a power cut only once its folder is flushed, which not every system can do. */
async function flushFolder(path: string): Promise<void> {
  const folder = await open(path, 'r').catch(() => undefined);
  await folder?.sync().catch(() => undefined);
  await folder?.close();
}
