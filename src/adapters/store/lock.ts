import { join } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { Fault } from '../../core/fault';
import { withLock as withFolderLock } from '../lock';
import { ensureFolder, ensureLocalFolder, LOCAL } from './local-folder';

const PATIENCE_MS = 60_000;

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
    const patience = AbortSignal.timeout(PATIENCE_MS);
    return withFolderLock(folder, work, patience).catch((error: unknown) => {
      if (!patience.aborted || error !== patience.reason) throw error;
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
