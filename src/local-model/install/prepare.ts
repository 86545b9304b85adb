import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { codeOf, Fault, messageOf } from '../../base/fault';
import { countClaims, withLock } from '../../base/lock';
import type { Progress } from '../../base/progress';
import type { ConnectOptions } from '../../models/model';
import type { MakeOptions, Part } from './part';

export type PrepareOptions = Omit<ConnectOptions, 'onNotice'> & { readonly folder: string };

const DISK_ERRORS = ['ENOSPC', 'EDQUOT', 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST'];

/** Puts whatever is missing on disk, with the user's consent if that takes a download. */
export async function prepare(
  { weights, runtime }: { weights: Part; runtime: Part },
  options: PrepareOptions,
): Promise<void> {
  const { folder, signal } = options;
  // The runtime comes first: without npm, the larger download would be for nothing.
  const missing = [runtime, weights].filter(({ path }) => !existsSync(path));
  const wanted = missing.filter(({ bytes }) => bytes > 0);
  if (wanted.length > 0) {
    const bytes = wanted.reduce((sum, part) => sum + part.bytes, 0);
    const what = wanted.includes(weights)
      ? wanted
          .map(({ name }) => name)
          .toReversed()
          .join(' and ')
      : `the runtime for ${weights.name}`;
    if (!(await options.confirmDownload({ what, bytes, folder }))) {
      throw new Fault(
        'no-model',
        `The built-in model cannot run without downloading ${what}.`,
        'Run it again and allow the download, or choose another model.',
        [{ kind: 'choose-model' }],
      );
    }
  }

  try {
    for (const part of missing) {
      await mkdir(folder, { recursive: true });
      await makeOnce(part, { signal, onProgress: inWholePercents(options.onProgress) });
    }
  } catch (error) {
    signal.throwIfAborted();
    if (!DISK_ERRORS.includes(codeOf(error) ?? '')) throw error;
    throw new Fault(
      'no-model',
      `The built-in model cannot be stored in ${folder}: ${messageOf(error)}.`,
      'Make room there, or set GRPO_CACHE_DIR to a folder that you can write to.',
    );
  }
}

/** Two windows may want the same part at once. One makes it, and the other waits. */
async function makeOnce(part: Part, { signal, onProgress }: MakeOptions): Promise<void> {
  if (existsSync(part.path)) return;
  const lock = `${part.path}.lock`;
  if (countClaims(lock) > 0) {
    onProgress({ what: 'Waiting for another process that is setting up the built-in model' });
  }
  const make = async (): Promise<void> => {
    if (!existsSync(part.path)) await part.make?.({ signal, onProgress });
  };
  await withLock(lock, make, signal);
}

/** A download reports every chunk, which is far more often than anyone can read. */
function inWholePercents(onProgress: (progress: Progress) => void): (progress: Progress) => void {
  let shown = '';
  return (progress) => {
    const next = `${progress.what} ${Math.floor((progress.fraction ?? 0) * 100)}`;
    if (next !== shown) onProgress(progress);
    shown = next;
  };
}
