import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type * as z from 'zod';

const MOST_ENTRIES = 40;
const MOST_BYTES = 64 * 2 ** 20;

export interface Cache<T> {
  get(key: string): Promise<T | undefined>;
  set(key: string, value: T): Promise<void>;
}

/** JSON files that drop the least recently used. A file that cannot be read or written is a miss. */
export function diskCache<T>(folder: string, schema: z.ZodType<T>): Cache<T> {
  const pathOf = (key: string): string => join(folder, `${key}.json`);

  return {
    async get(key) {
      try {
        const value = schema.parse(JSON.parse(await readFile(pathOf(key), 'utf8')));
        await utimes(pathOf(key), new Date(), new Date());
        return value;
      } catch {
        return undefined;
      }
    },

    async set(key, value) {
      const draft = join(folder, `${randomUUID()}.draft`);
      try {
        await mkdir(folder, { recursive: true });
        await writeFile(draft, JSON.stringify(value));
        await rename(draft, pathOf(key));
        await prune(folder);
      } catch {
        // The value is worked out again next time.
      }
    },
  };
}

async function prune(folder: string): Promise<void> {
  const paths = (await readdir(folder)).map((name) => join(folder, name));
  const files = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(path) })));
  files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);

  let bytes = 0;
  for (const [index, { path, stats }] of files.entries()) {
    bytes += stats.size;
    if (index >= MOST_ENTRIES || bytes > MOST_BYTES) await rm(path, { force: true });
  }
}
