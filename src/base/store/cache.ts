/**
 * What was worked out from a large `.grpo/`, kept in `local/cache/` for the next process. An entry
 * counts only if it is whole, and was written in this folder, by this code, for the same key.
 * Whatever goes wrong with one, its value is worked out again.
 */
import { createHash, randomUUID } from 'node:crypto';
import { lstatSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { entriesOf, remove } from '../disk';
import { ensureFolder, ensureScratchFolder, inspectFolder, LOCAL } from './local-folder';

export interface Cache {
  /** `key` must change with everything that the value follows from. */
  get<Value>(name: string, key: string): Value | undefined;
  set(name: string, key: string, value: unknown): void;
  /** Deletes every other entry. */
  keepOnly(names: ReadonlySet<string>): void;
}

/** The build sets it to a hash of the source. */
const CODE = process.env.GRPO_SOURCE_HASH ?? 'unbuilt';

const NO_CACHE: Cache = { get: () => undefined, set() {}, keepOnly() {} };
const SEAL_BYTES = 32;

/** A small library gets none, and loses the one that it had. */
export async function openCache(
  root: string,
  { name, isNeeded }: { readonly name: string; readonly isNeeded: boolean },
): Promise<Cache> {
  const relative = `${LOCAL}/cache/${name}`;
  try {
    if (isNeeded) {
      const scratch = await ensureScratchFolder(root);
      return cacheIn(await ensureFolder(root, relative), scratch);
    }
    if (inspectFolder(root, relative) === 'real') await remove(join(root, relative));
  } catch {
    // A read-only checkout opens too, only more slowly.
  }
  return NO_CACHE;
}

/** The value that the cache has for this key, or else a new one, which it then keeps. */
export function cached<Value>(
  cache: Cache,
  { name, key }: { readonly name: string; readonly key: string },
  compute: () => Value,
): Value {
  const known = cache.get<Value>(name, key);
  if (known !== undefined) return known;
  const value = compute();
  cache.set(name, key, value);
  return value;
}

function cacheIn(folder: string, scratch: string): Cache {
  // No commit can foresee these, so a repository cannot bring entries of its own making.
  const { ino, birthtimeMs } = lstatSync(folder);
  const sealOf = (name: string, key: string, body: Uint8Array): Buffer =>
    createHash('sha256')
      .update(JSON.stringify([CODE, folder, ino, birthtimeMs, name, key, body.length, crc32(body)]))
      .digest();

  return {
    get: <Value>(name: string, key: string) =>
      unlessFailing(() => {
        const path = join(folder, name);
        if (!lstatSync(path).isFile()) return undefined;
        const bytes = readFileSync(path);
        const body = bytes.subarray(SEAL_BYTES);
        const isSound = sealOf(name, key, body).equals(bytes.subarray(0, SEAL_BYTES));
        return isSound ? (deserialize(body) as Value) : undefined;
      }),

    // Nothing is flushed, since an entry that a crash has torn fails its seal.
    set(name, key, value) {
      const body = serialize(value);
      const draft = join(scratch, `${randomUUID()}.tmp`);
      unlessFailing(() => {
        writeFileSync(draft, Buffer.concat([sealOf(name, key, body), body]), { flag: 'wx' });
        renameSync(draft, join(folder, name));
      });
      unlessFailing(() => rmSync(draft, { force: true }));
    },

    keepOnly: (names) =>
      unlessFailing(() => {
        for (const { name } of entriesOf(folder)) {
          if (!names.has(name)) rmSync(join(folder, name), { force: true });
        }
      }),
  };
}

function unlessFailing<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
