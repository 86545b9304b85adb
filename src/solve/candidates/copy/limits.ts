/** How much one patch may hold. What is too much is left out as a whole, and the rest is taken. */
import { posix } from 'node:path';
import { groupBy } from '../../../base/collections';
import { sum } from '../../../base/statistics';
import { count, listSome } from '../../../base/text/text';
import type { LeftOut } from '../../../models/agent';
import { outermostBeyond, parentOf } from '../../../workspace/relative-path';
import type { Tree } from '../../../workspace/snapshot/object-store';

export const MEGABYTE = 1024 ** 2;
export const LARGEST_FILE = MEGABYTE;
const MOST_FILES = 300;
const MOST_BYTES = 8 * MEGABYTE;

interface Sized {
  readonly path: string;
  readonly bytes: number;
}

interface SoFar {
  /** The files of the patch so far. */
  readonly held: ReadonlyMap<string, { readonly after: Uint8Array | null }>;
  readonly tree: Tree;
  readonly folders: ReadonlySet<string>;
}

export function withinLimits(
  changed: readonly Sized[],
  { held, tree, folders }: SoFar,
): { taken: string[]; leftOut: LeftOut[] } {
  /** What one tool is likely to have written: a new folder, or new files of one kind in a folder. */
  function batchOf({ path }: Sized): string {
    if (held.has(path)) return path;
    if (tree.has(path)) return '';
    const start = outermostBeyond(folders, path);
    return start === path ? `${parentOf(path)}/*${posix.extname(path)}` : start;
  }
  const isNew = ([first]: readonly Sized[]): number =>
    Number(!held.has(first?.path ?? '') && !tree.has(first?.path ?? ''));
  const batches = [...groupBy(changed, batchOf).values()].sort(
    (a, b) => isNew(a) - isNew(b) || a.length - b.length,
  );

  let sizes = new Map([...held].map(([path, { after }]) => [path, after?.length ?? 0]));
  const taken: string[] = [];
  const leftOut: LeftOut[] = [];
  for (const batch of batches) {
    const paths = batch.map(({ path }) => path);
    const next = new Map(sizes);
    // A file that is too large by itself is refused by itself.
    for (const { path, bytes } of batch) if (bytes <= LARGEST_FILE) next.set(path, bytes);

    const limit = limitPassedBy(next);
    if (limit) {
      const reason = `With ${count(paths.length, 'file')} more (${listSome(paths)}), the patch would pass its limit of ${limit}.`;
      leftOut.push({ path: paths[0] ?? '', reason });
    } else {
      sizes = next;
      taken.push(...paths);
    }
  }
  return { taken: taken.sort(), leftOut };
}

function limitPassedBy(sizes: ReadonlyMap<string, number>): string | undefined {
  if (sizes.size > MOST_FILES) return count(MOST_FILES, 'file');
  const bytes = sum([...sizes.values()]);
  return bytes > MOST_BYTES ? `${MOST_BYTES / MEGABYTE} MB` : undefined;
}
