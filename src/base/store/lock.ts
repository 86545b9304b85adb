import { join } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { Fault } from '../fault';
import { withLock as withFolderLock } from '../lock';
import { ensureFolder, ensureLocalFolder, LOCAL } from './local-folder';

const WAIT_MS = 60_000;

/** Callers in one process queue up rather than compete. */
const queues = new Map<string, LimitFunction>();

/** Holds one of the named locks in `.grpo/local/locks/` during `work`. */
export async function withLock<Result>(
  { root, name }: { readonly root: string; readonly name: string },
  work: () => Promise<Result>,
): Promise<Result> {
  const key = join(root, name);
  const queue = queues.get(key) ?? pLimit(1);
  queues.set(key, queue);

  return queue(async () => {
    const folder = await ensureLockFolder(root, name);
    const deadline = AbortSignal.timeout(WAIT_MS);
    return withFolderLock(folder, work, deadline).catch((error: unknown) => {
      if (!deadline.aborted || error !== deadline.reason) throw error;
      throw new Fault(
        'store',
        'Another process has been writing to .grpo/ for a minute.',
        'Let it finish or end it, and try again.',
      );
    });
  });
}

export async function ensureLockFolder(root: string, name: string): Promise<string> {
  await ensureLocalFolder(root);
  return ensureFolder(root, `${LOCAL}/locks/${name}`);
}
