/**
 * File operations that never follow a link. They are synchronous, which is several times faster on
 * large trees, and the long ones pause now and then to let other work through.
 */
import { isUtf8 } from 'node:buffer';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmdirSync,
  unlinkSync,
  type Dirent,
  type Stats,
} from 'node:fs';
import { join, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { codeOf } from './fault';

const TURN_MS = 20;
const UNREACHABLE = new Set(['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG']);
let turnStarted = 0;

export async function giveWay(signal?: AbortSignal): Promise<void> {
  if (performance.now() - turnStarted < TURN_MS) return;
  await setImmediate();
  turnStarted = performance.now();
  signal?.throwIfAborted();
}

export function inspect(path: string | Buffer): Stats | undefined {
  return unlessUnreachable(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function entriesOf(folder: string): Dirent[] {
  return unlessUnreachable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

export function unlessUnreachable<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (UNREACHABLE.has(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** Visits all that lies under a folder. `visit` returns whether to enter what it was given. */
export async function walk(
  folder: string,
  visit: (path: string, entry: Dirent) => boolean,
  signal?: AbortSignal,
): Promise<void> {
  await giveWay(signal);
  for (const entry of entriesOf(folder)) {
    const path = join(folder, entry.name);
    if (visit(path, entry) && entry.isDirectory()) await walk(path, visit, signal);
  }
}

/** Removes links and junctions themselves, and folders that were made read-only, as Go's are. */
export async function remove(path: string | Buffer): Promise<void> {
  const stats = inspect(path);
  if (!stats) return;
  if (!stats.isDirectory()) return unlinkSync(path);

  await giveWay();
  makeWritable(path, stats);
  for (const child of childrenOf(path)) await remove(child);
  rmdirSync(path);
}

/** Removes the entries whose names are not valid UTF-8, which no string can reach. */
export async function removeMisnamed(folder: string): Promise<void> {
  for (const child of childrenOf(folder)) if (!isUtf8(child)) await remove(child);
}

function childrenOf(folder: string | Buffer): Buffer[] {
  const lead = Buffer.concat([Buffer.from(folder), Buffer.from(sep)]);
  return readdirSync(folder, 'buffer').map((name) => Buffer.concat([lead, name]));
}

export async function emptyFolder(path: string): Promise<void> {
  await remove(path);
  mkdirSync(path, { recursive: true });
}

/** Leaves a real folder that we can write to, in place of whatever else is there. */
export function ensureFolder(path: string): void {
  const stats = inspect(path);
  if (stats?.isDirectory()) return makeWritable(path, stats);
  if (stats) unlinkSync(path);
  mkdirSync(path, { recursive: true });
}

function makeWritable(folder: string | Buffer, stats: Stats): void {
  if ((stats.mode & 0o700) !== 0o700) chmodSync(folder, stats.mode | 0o700);
}
