import { copyFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unlessUnreachable } from '../../base/disk';
import type { FileChange } from '../../base/patch';
import { BYTE_ORDER_MARK, decode, encode, encodingOf, withoutMark } from '../../base/text/encoding';
import { lineEndingOf, withLineEnding } from '../../base/text/line-endings';
import { joinRecords, runGit, withWorkTree } from '../git';
import type { Site } from '../site';
import { storeGit, type Tree } from './object-store';

export interface UnsavedFile {
  readonly path: string;
  readonly text: string;
}

/** What a snapshot holds in place of a file on the disk. `null` leaves the file out. */
type Replacement = Pick<FileChange, 'path' | 'after' | 'executable'>;

export function asSaved(site: Site, { path, text }: UnsavedFile): Replacement {
  const onDisk = unlessUnreachable(() => readFileSync(join(site.root, path)));
  return { path, after: encodeLike(text, onDisk) };
}

/** Lays files over the private index, in a copy of it, and returns the new tree. */
export async function storeReplacements(
  site: Site,
  tree: Tree,
  files: readonly Replacement[],
): Promise<string> {
  const saved = join(site.cache.git, 'index');
  const index = join(site.cache.git, 'unsaved-index');
  for (const stale of [index, `${index}.lock`]) rmSync(stale, { force: true });
  if (existsSync(saved)) copyFileSync(saved, index);
  const git = withWorkTree(storeGit(site), { tree: site.top, index });

  const records = [];
  for (const { path, after, executable } of files) {
    const input = after ?? new Uint8Array();
    const object = await runGit(git, ['hash-object', '-w', '--stdin'], { input });
    const kept = tree.get(site.prefix + path)?.mode ?? '100644';
    const changed = executable ? '100755' : '100644';
    // Git takes a mode of 0 for a removal.
    const mode = after ? (executable === undefined ? kept : changed) : '0';
    records.push(`${mode} ${object.trim()}\t${site.prefix}${path}`);
  }
  await runGit(git, ['update-index', '-z', '--index-info'], { input: joinRecords(records) });
  return (await runGit(git, ['write-tree'])).trim();
}

/** The bytes that an editor would save: the text, in the file's own encoding and line endings. */
export function encodeLike(text: string, original: Uint8Array | undefined): Uint8Array {
  if (!original) return Buffer.from(text);
  const old = decode(original);
  const marked = (old.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '') + withoutMark(text);
  // An editor evens out mixed line endings when it loads a file, and that alone is no change.
  if (withLineEnding(marked, '\n') === withLineEnding(old, '\n')) return original;

  const ending = lineEndingOf(old);
  return encode(ending ? withLineEnding(marked, ending) : marked, encodingOf(original));
}
