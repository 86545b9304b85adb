import { posix } from 'node:path';
import { Fault } from '../base/fault';
import { repositoryFiles, type RepositoryFiles } from '../library/lessons/repository-files';
import type { Snapshot } from '../workspace/snapshot/snapshot';
import type { UnsavedFile } from '../workspace/snapshot/unsaved';
import type { Entry, RuleFiles } from './rule-files';

/**
 * The rules files as the user has them: with the editor's unsaved text, under whatever name, and
 * with those that a sparse checkout leaves out.
 */
export interface OpenFiles {
  readonly open: (path: string) => Promise<Entry>;
  /** The editor's names for a file, where it holds unsaved text. */
  readonly unsavedAs: (path: string) => string[];
  readonly whole: RepositoryFiles;
}

export async function openFiles(
  ruleFiles: RuleFiles,
  {
    snapshot,
    unsaved = [],
  }: { readonly snapshot: Snapshot; readonly unsaved?: readonly UnsavedFile[] },
): Promise<OpenFiles> {
  const whole = await repositoryFiles(snapshot);
  const buffers = await Promise.all(
    unsaved.map(async (file) => ({ ...file, target: (await ruleFiles.open(file.path)).path })),
  );
  const buffersOf = (path: string): UnsavedFile[] =>
    buffers.filter(({ target }) => target === path);

  async function withLeftOut(entry: Entry): Promise<Entry> {
    const { path } = entry;
    if (entry.kind === 'file' || entry.kind === 'refused') return entry;
    if (whole.leftOut.includes(path)) {
      const bytes = await snapshot.repository?.read(path);
      return bytes ? { kind: 'file', path, bytes } : { kind: 'refused', path, why: LEFT_OUT };
    }
    if (whole.unseen.some((folder) => `${path}/`.startsWith(`${folder}/`))) {
      return { kind: 'refused', path, why: 'lies in a submodule that is not checked out' };
    }
    const leftOut = whole.leftOut.filter((one) => posix.dirname(one) === path);
    if (leftOut.length === 0) return entry;
    const names = [
      ...(entry.kind === 'folder' ? entry.names : []),
      ...leftOut.map((one) => posix.basename(one)),
    ];
    return { kind: 'folder', path, names: names.sort() };
  }

  return {
    async open(path) {
      const entry = await withLeftOut(await ruleFiles.open(path));
      const [buffer] = buffersOf(entry.path);
      if (!buffer || entry.kind === 'refused') return entry;
      return { kind: 'file', path: entry.path, bytes: Buffer.from(buffer.text) };
    },
    unsavedAs: (path) => buffersOf(path).map((buffer) => buffer.path),
    whole,
  };
}

const LEFT_OUT = 'is outside your sparse checkout';

/** Throws a `Fault` if a sparse checkout leaves out one of these files or folders. */
export function requireCheckedOut(paths: readonly string[], { whole }: OpenFiles): void {
  const outside = paths.filter((path) =>
    whole.leftOut.some((one) => `${one}/`.startsWith(`${path}/`)),
  );
  if (outside.length === 0) return;

  const toAdd = outside.map((path) =>
    whole.leftOut.includes(path) && path.includes('/') ? posix.dirname(path) : path,
  );
  throw new Fault(
    'workspace',
    `${outside[0]} ${LEFT_OUT}, so nothing was written.`,
    `Run: git sparse-checkout add ${[...new Set(toAdd)].join(' ')}`,
  );
}
