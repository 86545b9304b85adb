import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from '../../src/base/hash';

/**
 * All that is under a folder but `.grpo/`, by path: the tree, the dependencies, and in `.git` the
 * index, refs, objects and hooks. Times count, so even a rewrite with the same bytes shows. After
 * an apply and its undo, compare with `times: false`.
 */
export function fingerprint(root: string, { times = true } = {}) {
  const prints: Record<string, string> = {};

  function visit(folder: string) {
    for (const name of readdirSync(join(root, folder))) {
      if (name === '.grpo') continue;
      const path = folder ? `${folder}/${name}` : name;
      const file = join(root, path);
      const stats = lstatSync(file);
      const parts = [stats.mode.toString(8)];

      if (stats.isSymbolicLink()) parts.push(readlinkSync(file));
      if (stats.isFile()) parts.push(shortHash(readFileSync(file)));
      // Git touches a borrowed object in place of writing it again.
      if (stats.isFile() && times && !path.startsWith('.git/objects/'))
        parts.push(`${stats.mtimeMs}`);
      prints[path] = parts.join(' ');
      if (stats.isDirectory()) visit(path);
    }
  }

  visit('');
  return prints;
}
