/**
 * Watches what a confined command uses. Control groups would need rights that a user may lack, and
 * `ulimit` counts one process at a time, by address space, of which Node, Go and Java reserve plenty.
 */
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, statfsSync } from 'node:fs';
import { totalmem } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { groupBy } from '../../base/collections';
import { inspect, walk } from '../../base/disk';
import { whole } from '../../base/settings-values';
import { sum } from '../../base/statistics';

export interface Allowance {
  readonly limits: TestLimits;
  /** Folders that are kept in memory, as the command sees them. Absent where it has no mounts of its own. */
  readonly inMemory?: readonly string[];
  /** Folders on the disk that it can write to, as we see them. */
  readonly onDisk: readonly string[];
}

/** What a command and all that it started use at one moment. */
interface Sample {
  readonly processes: number;
  readonly filesInMemory: number;
  readonly memoryExceeds: (bytes: number) => boolean;
}

const MEGABYTE = 1024 ** 2;
const PAUSE_MS = 100;

/** Resolves with what to tell the user once a limit is passed, or with nothing once `over` aborts. */
export async function watchUsage(
  pid: number,
  { limits, inMemory, onDisk }: Allowance,
  over: AbortSignal,
): Promise<string | undefined> {
  const { processes, filesMb, memoryMb = halfOfMemory() } = limits;
  const takeSample = inMemory ? namespaceSampler(pid, inMemory) : () => sampleByPs(pid);
  const writtenToDisk = diskMeter(onDisk);

  while (!over.aborted) {
    const sample = await takeSample();
    if (sample.processes > processes) {
      return stopped(`ran more than ${processes} processes`, 'processes');
    }
    const roomForFiles = filesMb * MEGABYTE - sample.filesInMemory;
    if (roomForFiles < 0 || (await writtenToDisk.exceeds(roomForFiles))) {
      return stopped(`wrote more than ${filesMb} MB of files`, 'filesMb');
    }
    if (sample.memoryExceeds(memoryMb * MEGABYTE - sample.filesInMemory)) {
      return stopped(`used more than ${memoryMb} MB of memory`, 'memoryMb');
    }
    await sleep(PAUSE_MS, undefined, { signal: over }).catch(() => undefined);
  }
  return undefined;
}

function stopped(what: string, key: keyof TestLimits): string {
  return `The command was stopped because it ${what}, which is the limit (tests.limits.${key} in .grpo/config.json).`;
}

function halfOfMemory(): number {
  const container = process.constrainedMemory() || Infinity;
  return Math.floor(Math.min(totalmem(), container) / 2 / MEGABYTE);
}

function namespaceSampler(pid: number, inMemory: readonly string[]): () => Sample {
  const family = familyOf(pid);
  // The outer process sees our own folders. Its child is the first inside, and lasts to the end.
  const inside = family().find((member) => parentOf(member) === `${pid}`);

  return () => {
    const members = family();
    return {
      processes: members.length,
      filesInMemory: sum(inMemory.map((folder) => bytesUsed(`/proc/${inside}/root${folder}`))),
      memoryExceeds: (bytes) => memoryExceeds(members, bytes),
    };
  };
}

/** Counts the process group and its descendants, with shared pages once for each process. */
async function sampleByPs(leader: number): Promise<Sample> {
  const columns = ['pid=', 'ppid=', 'pgid=', 'rss='].flatMap((column) => ['-o', column]);
  const table = await new Promise<string>((resolve) => {
    const options = { env: { PATH: '/bin:/usr/bin' }, maxBuffer: Infinity };
    execFile('ps', ['-A', ...columns], options, (_error, output) => resolve(output));
  });
  const rows = table.split('\n').map((row) => {
    const [pid = '', parent = '', group, kilobytes = 0] = row.trim().split(/\s+/);
    return { pid, parent, group, kilobytes: Number(kilobytes) };
  });

  const children = groupBy(rows, ({ parent }) => parent);
  const members = new Set(rows.filter(({ group }) => group === `${leader}`));
  for (const { pid } of members) for (const child of children.get(pid) ?? []) members.add(child);
  const used = 1024 * sum([...members].map(({ kilobytes }) => kilobytes));
  return { processes: members.size, filesInMemory: 0, memoryExceeds: (bytes) => used > bytes };
}

/** Lists a process and its descendants. In a sandbox, orphans stay descendants. */
function familyOf(root: number): () => string[] {
  let known = new Map([[`${root}`, true]]);

  return () => {
    const living = readdirSync('/proc').filter((name) => /^\d/.test(name));
    const now = new Map<string, boolean>();
    const isMember = (pid: string): boolean => {
      const answer = now.get(pid) ?? known.get(pid) ?? (pid !== '0' && isMember(parentOf(pid)));
      now.set(pid, answer);
      return answer;
    };
    const members = living.filter(isMember);
    known = now;
    return members;
  };
}

function parentOf(pid: string): string {
  return /^PPid:\s*(\d+)/m.exec(told(pid, 'status'))?.[1] ?? '0';
}

/** The quick count has forked workers' shared pages once for each, so the exact one decides. */
function memoryExceeds(members: readonly string[], bytes: number): boolean {
  const total = (file: string, fields: RegExp): number =>
    sum(
      members.flatMap((pid) =>
        [...told(pid, file).matchAll(fields)].map(([, kb]) => Number(kb) * 1024),
      ),
    );
  return (
    total('status', /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm) > bytes &&
    total('smaps_rollup', /^(?:Pss|SwapPss):\s*(\d+)/gm) > bytes
  );
}

/** Free space is cheap to read, but others use the disk too, so the new files' sizes decide. */
function diskMeter(folders: readonly string[]): { exceeds(bytes: number): Promise<boolean> } {
  const used = (): number => bytesUsed(folders[0] ?? '/');
  const startedAt = Date.now();
  let usedByOthers = used();

  return {
    async exceeds(bytes) {
      if (used() - usedByOthers <= bytes) return false;
      let written = 0;
      for (const folder of folders) {
        await walk(folder, (path) => {
          const stats = inspect(path);
          if (stats?.isFile() && stats.ctimeMs >= startedAt) written += stats.blocks * 512;
          return true;
        });
      }
      usedByOthers = used() - written;
      return written > bytes;
    },
  };
}

function bytesUsed(folder: string): number {
  const usage = whileAlive(() => statfsSync(folder));
  return usage ? (usage.blocks - usage.bfree) * usage.bsize : 0;
}

function told(pid: string, file: string): string {
  return whileAlive(() => readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? '';
}

/** A process may end at any moment, and what is read of it then fails in several ways. */
function whileAlive<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** For one confined command, with all that it starts. */
export const limitsSchema = z.strictObject({
  /** Half of the machine's when absent. */
  memoryMb: whole(16, 2 ** 24).optional(),
  processes: whole(8, 2 ** 22).default(1000),
  filesMb: whole(1, 2 ** 24).default(10_240),
});

export type TestLimits = z.output<typeof limitsSchema>;
