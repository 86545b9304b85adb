import { existsSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, inspect, remove, unlessUnreachable, walk } from '../base/disk';
import { codeOf } from '../base/fault';
import { countClaims, tryLock } from '../base/lock';
import {
  layoutAt,
  WORKSPACE_FOLDER_NAME,
  workspacesFolder,
  type CacheLayout,
} from './cache-layout';
import { privateGit, tryGit } from './git';
import type { WorkspaceOptions } from './site';
import { keepLatest } from './snapshot/kept-snapshots';
import { REPACK } from './snapshot/object-store';

const HOUR_MS = 3_600_000;
const MAX_IDLE_MS = 30 * 24 * HOUR_MS;
const MAX_CACHE_BYTES = 10 * 1024 ** 3;
const KEPT_SNAPSHOTS = 50;

type Cache = Pick<WorkspaceOptions, 'cacheFolder' | 'env'>;

/** Sweeps at most once an hour. A file that cannot be removed now is left for the next time. */
export async function sweepIfDue(cache: Cache): Promise<void> {
  const stamp = join(workspacesFolder(cache.cacheFolder), 'last-sweep');
  if (Date.now() - timeOf(stamp) < HOUR_MS) return;
  try {
    writeFileSync(stamp, new Date().toISOString());
    await sweep(cache, { maxBytes: MAX_CACHE_BYTES });
  } catch (error) {
    if (!codeOf(error)) throw error;
  }
}

/** Removes what is abandoned, and then the least recently used until the rest fits. */
export async function sweep(cache: Cache, { maxBytes }: { maxBytes: number }): Promise<void> {
  const folder = workspacesFolder(cache.cacheFolder);
  const oldestFirst = entriesOf(folder)
    .filter((entry) => entry.isDirectory() && WORKSPACE_FOLDER_NAME.test(entry.name))
    .map(({ name }) => layoutAt(join(folder, name)))
    .sort((a, b) => timeOf(a.lastUse) - timeOf(b.lastUse));

  for (const layout of oldestFirst) {
    await whileIdle(layout, () => (isAbandoned(layout) ? clear(layout) : prune(layout, cache)));
  }

  let total = await sizeOf(folder);
  // Slots go first: they are the bulk, and unlike old snapshots they can be made again.
  for (const shrink of [(layout: CacheLayout) => remove(layout.slots), clear]) {
    for (const layout of oldestFirst) {
      if (total <= maxBytes) return;
      const before = await sizeOf(layout.folder);
      await whileIdle(layout, () => shrink(layout));
      total -= before - (await sizeOf(layout.folder));
    }
  }
}

async function whileIdle(layout: CacheLayout, change: () => Promise<void>): Promise<void> {
  const release = tryLock(layout.indexLock);
  if (!release) return;
  try {
    if (countClaims(layout.readers) === 0) await change();
  } finally {
    release();
  }
  if (!existsSync(layout.lastUse)) removeEmptyLocks(layout);
}

function isAbandoned(layout: CacheLayout): boolean {
  const root = unlessUnreachable(() => readFileSync(layout.lastUse, 'utf8'));
  return !root || !existsSync(root) || Date.now() - timeOf(layout.lastUse) > MAX_IDLE_MS;
}

async function clear(layout: CacheLayout): Promise<void> {
  // Without its HEAD, a store that is only half removed gets made anew.
  await remove(join(layout.git, 'HEAD'));
  for (const { name } of entriesOf(layout.folder)) {
    const path = join(layout.folder, name);
    if (path !== layout.locks) await remove(path);
  }
}

async function prune(layout: CacheLayout, { env }: Cache): Promise<void> {
  if (keepLatest(layout, KEPT_SNAPSHOTS) === 0) return;
  const git = privateGit(layout.git, env);
  await tryGit(git, [...REPACK, '-a']);
  await tryGit(git, ['prune', '--expire=now']);
}

function removeEmptyLocks({ locks, folder }: CacheLayout): void {
  try {
    for (const { name } of entriesOf(locks)) rmdirSync(join(locks, name));
    rmdirSync(locks);
    rmdirSync(folder);
  } catch {
    // Another process has just begun to use it.
  }
}

async function sizeOf(folder: string): Promise<number> {
  let bytes = 0;
  await walk(folder, (path, entry) => {
    if (entry.isFile()) bytes += inspect(path)?.size ?? 0;
    return true;
  });
  return bytes;
}

function timeOf(file: string): number {
  return inspect(file)?.mtimeMs ?? 0;
}
