/** Which snapshots the store keeps. Each has a git reference, and a note of its commit. */
import { existsSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entriesOf, inspect, unlessUnreachable } from '../../base/disk';
import type { CacheLayout } from '../cache-layout';

const REFERENCES = 'refs/snapshots';
const COMMITS = 'commits';

/** Also makes it the most recently used. */
export function keep({ git }: CacheLayout, id: string, commit: string | null): void {
  write(join(git, COMMITS, id), commit ?? '');
  write(join(git, REFERENCES, id), `${id}\n`);
}

/** For one that nobody will ask for again. It is the first to go, unless it was kept already. */
export function keepBriefly(cache: CacheLayout, id: string, commit: string | null): void {
  if (isKept(cache, id)) return;
  keep(cache, id, commit);
  utimesSync(join(cache.git, REFERENCES, id), 0, 0);
}

export function isKept({ git }: CacheLayout, id: string): boolean {
  return /^[0-9a-f]{40}$/.test(id) && existsSync(join(git, REFERENCES, id));
}

export function commitOf({ git }: CacheLayout, id: string): string | null {
  return unlessUnreachable(() => readFileSync(join(git, COMMITS, id), 'utf8')) || null;
}

/** Lets go of all but the most recently used, and tells how many went. */
export function keepLatest({ git }: CacheLayout, amount: number): number {
  const usedAt = (id: string): number => inspect(join(git, REFERENCES, id))?.mtimeMs ?? 0;
  const old = entriesOf(join(git, REFERENCES))
    .map(({ name }) => name)
    .sort((a, b) => usedAt(b) - usedAt(a))
    .slice(amount);
  for (const id of old) {
    for (const folder of [REFERENCES, COMMITS]) rmSync(join(git, folder, id), { force: true });
  }
  return old.length;
}

function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}
