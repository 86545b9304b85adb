import { accessSync, constants, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { entriesOf, inspect, unlessUnreachable } from '../base/disk';
import { Fault, messageOf } from '../base/fault';
import type { FileChange, Patch } from '../base/patch';
import { holds, removeEmptyFolder, writeUserFile } from '../workspace/apply/user-files';
import { isStoppedPath } from '../workspace/export-paths';
import { joinRecords, splitRecords, tryGit, userGit } from '../workspace/git';
import { childOf, parentOf, parentsOf, relativePath } from '../workspace/relative-path';
import { nameRefusal } from '../workspace/snapshot/refusal';

/** Other agents' rules files, on the disk. Paths are relative to the workspace root. */
export interface RuleFiles {
  /** What a path leads to. Links are followed, since teams link CLAUDE.md to AGENTS.md. */
  open(path: string): Promise<Entry>;
  /** Those of the paths that git ignores. */
  ignored(paths: readonly string[]): Promise<string[]>;
  /** Takes paths as `open` gave them. Writes nothing if any file no longer holds its `before`. */
  write(patch: Patch): Promise<void>;
}

/** `path` is where the links end. */
export type Entry =
  | { readonly kind: 'file'; readonly path: string; readonly bytes: Uint8Array }
  | { readonly kind: 'folder'; readonly path: string; readonly names: readonly string[] }
  | { readonly kind: 'absent'; readonly path: string }
  /** `why` follows the path in a sentence: "leads outside the workspace". */
  | { readonly kind: 'refused'; readonly path: string; readonly why: string };

const MOST_BYTES = 1024 * 1024;

export function openRuleFiles({ root }: { root: string }): RuleFiles {
  return {
    open: (path) => Promise.resolve(openEntry(root, path)),
    async ignored(paths) {
      if (paths.length === 0) return [];
      const args = ['check-ignore', '--stdin', '-z'];
      const { stdout } = await tryGit(userGit(root, process.env), args, {
        input: joinRecords(paths),
      });
      return splitRecords(stdout.toString());
    },
    write: (patch) => writeAll(root, patch),
  };
}

function openEntry(root: string, asked: string): Entry {
  const refused = (why: string): Entry => ({ kind: 'refused', path: asked, why });
  if (nameRefusal(asked) && !isStoppedPath(asked))
    return refused("is not among the workspace's own files");

  let path = '';
  for (const name of asked.split('/')) {
    if (path !== '' && inspect(join(root, path))?.isFile()) {
      return refused(`cannot exist, since ${path} is a file`);
    }
    path = childOf(path, name);
    if (!inspect(join(root, path))?.isSymbolicLink()) continue;

    // Writing through a link to nothing could create a CLAUDE.md.
    const target = unlessUnreachable(() => realpathSync(join(root, path)));
    if (!target) {
      const end = relativePath(root, resolve(root, parentOf(path), readlinkSync(join(root, path))));
      const why = 'is reached by a link that leads nowhere';
      return { kind: 'refused', path: nameRefusal(end) ? asked : end, why };
    }
    path = relativePath(realpathSync(root), target);
    if (nameRefusal(path))
      return refused("is reached by a link that leaves the workspace's own files");
  }

  const file = join(root, path);
  const stats = inspect(file);
  if (!stats) return { kind: 'absent', path };
  if (stats.isDirectory()) {
    return {
      kind: 'folder',
      path,
      names: entriesOf(file)
        .map(({ name }) => name)
        .sort(),
    };
  }
  if (stats.size > MOST_BYTES) return refused('is larger than 1 MB');
  const bytes = stats.isFile() ? unlessUnreachable(() => readFileSync(file)) : undefined;
  return bytes ? { kind: 'file', path, bytes } : refused('cannot be read as a file');
}

async function writeAll(root: string, patch: Patch): Promise<void> {
  for (const change of patch) await checkWritable(root, change);

  for (const { path, after } of patch) {
    await writeUserFile(root, { path, content: after }).catch((error: unknown) => {
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      throw new Fault(
        'workspace',
        `${path} could not be written (${messageOf(error)}).`,
        'Check that its folder is writable and that the disk has room, and export again.',
      );
    });
    if (after) continue;
    for (const folder of parentsOf(path).reverse()) await removeEmptyFolder(root, folder);
  }
}

async function checkWritable(root: string, { path, before }: FileChange): Promise<void> {
  if (!(await holds(root, path, before))) {
    throw new Fault('conflict', `${path} changed during the export.`, 'Export again.');
  }
  // A rename would replace a read-only file without a word.
  if (before && !unlessUnreachable(() => (accessSync(join(root, path), constants.W_OK), true))) {
    throw new Fault('conflict', `${path} is read-only.`, 'Make it writable, and export again.');
  }
}
