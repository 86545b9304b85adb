/**
 * Locks between processes. A lock is a folder, and each process that wants it puts a claim there
 * that names it. A timed lease would make the next run wait after a kill, and would hand a slot
 * to a second process while the first is merely suspended.
 */
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, readlinkSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { entriesOf, inspect, unlessUnreachable } from './disk';
import { codeOf } from './fault';
import { shortHash } from './hash';

const HEARTBEAT_MS = 2000;
/** For a claim from another machine or container, whose process we cannot look for. */
const FOREIGN_SILENCE_MS = 15_000;
/** For a process id that may have been given out again, where the system tells no start time. */
const LOCAL_SILENCE_MS = 120_000;

export type Release = () => void;

/** Records that this process is using something, without keeping others out. */
export function claim(folder: string): Release {
  const name = [thisPlace(), process.pid, startOf(process.pid) ?? '', randomUUID()].join('_');
  const path = join(folder, name);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, '');

  const beat = (): void => unlessUnreachable(() => utimesSync(path, new Date(), new Date()));
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
  };
}

/** Counts the living claims, and clears away the others. */
export function countClaims(folder: string): number {
  const names = entriesOf(folder).map(({ name }) => name);
  const dead = names.filter((name) => !isLiving(folder, name));
  for (const name of dead) rmSync(join(folder, name), { force: true });
  return names.length - dead.length;
}

/** Of two processes that claim at once, at least one sees the other and withdraws. */
export function tryLock(folder: string): Release | undefined {
  if (countClaims(folder) > 0) return undefined;
  const release = claim(folder);
  if (countClaims(folder) === 1) return release;
  release();
  return undefined;
}

/** Waits for the first of the locks that is free, and holds it during `use`. */
export async function withAnyLock<T>(
  folders: readonly string[],
  use: (index: number) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  for (;;) {
    signal?.throwIfAborted();
    for (const [index, folder] of folders.entries()) {
      const release = tryLock(folder);
      if (release) return use(index).finally(release);
    }
    await sleep(20 + Math.random() * 40);
  }
}

export function withLock<T>(
  folder: string,
  use: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  return withAnyLock([folder], use, signal);
}

function isLiving(folder: string, name: string): boolean {
  const [place, pid, start] = name.split('_');
  const silence = Date.now() - (inspect(join(folder, name))?.mtimeMs ?? 0);
  if (place !== thisPlace()) return silence < FOREIGN_SILENCE_MS;
  if (start) return startOf(Number(pid)) === start;
  return exists(Number(pid)) && silence < Math.min(LOCAL_SILENCE_MS, uptime() * 1000);
}

let place: string | undefined;

/** Equal for processes that mean the same by a process id. */
function thisPlace(): string {
  const boot = (): string => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8');
  const linux = (): string => boot() + readlinkSync('/proc/self/ns/pid');
  return (place ??= shortHash(unlessUnreachable(linux) ?? hostname(), 8));
}

/** When a running process started, on Linux. */
function startOf(pid: number): string | undefined {
  try {
    const status = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = status.slice(status.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
