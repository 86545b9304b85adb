/** What every copy of one task holds: the files as they are shown, and what is borrowed for them. */
import { createHash, randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '../../../base/fault';
import type { Shown } from '../../../models/agent';
import { joinRecords, runGit, withWorkTree } from '../../../workspace/git';
import { fromRoot } from '../../../workspace/relative-path';
import type { Site } from '../../../workspace/site';
import { withoutOwnOutput } from '../../../workspace/slots/answers';
import { findDependencies, type Borrowed } from '../../../workspace/slots/dependencies';
import { findIgnoredCode } from '../../../workspace/slots/ignored-code';
import type { IgnoredFile } from '../../../workspace/slots/private-code';
import { blobReader } from '../../../workspace/snapshot/blob-reader';
import type { Frozen } from '../../../workspace/snapshot/frozen';
import {
  isRegular,
  storeGit,
  type Tree,
  type TreeEntry,
} from '../../../workspace/snapshot/object-store';
import { reopenSnapshot } from '../../../workspace/snapshot/snapshot';
import { historyOf, type History } from './history';

export interface View {
  readonly shown: Shown;
  readonly frozen: Frozen;
  readonly history: History;
  /** Dependencies and tool environments. */
  readonly installed: readonly Borrowed[];
  readonly code: readonly IgnoredFile[];
  /** For a path from the top that no copy holds. */
  readonly isOmitted: (path: string) => boolean;
}

const READ_AT_ONCE = 64;

export async function viewOf(
  site: Site,
  shown: Shown,
  isOmitted: View['isOmitted'] = () => false,
): Promise<View> {
  const { base, id, isPast = false } = shown.snapshot;
  const stored = await storedAs(site, base ?? id);
  const tree = await shownTree(stored, { shown, isOmitted });
  const frozen = { ...stored, tree, id: await writeTree(site, tree) };

  const dependencies = findDependencies(frozen);
  const { code, environments } = await findIgnoredCode(frozen, dependencies);
  const view = { shown, frozen, isOmitted, history: await historyOf(frozen, { shown, isOmitted }) };
  if (base === undefined) return { ...view, installed: [...dependencies, ...environments], code };

  // In a practice task, build output and tools' environments were made from the code with the answer.
  const harmless = withoutOwnOutput(code, { frozen: stored, isPast });
  return { ...view, installed: dependencies, code: harmless };
}

/**
 * Whoever wraps a snapshot decides what it shows, so its files come from `files` and `read` alone.
 * The store adds what those do not tell: modes, links, and what lies above the root.
 */
async function shownTree(
  { site, tree: stored }: Frozen,
  { shown, isOmitted }: Pick<View, 'shown' | 'isOmitted'>,
): Promise<Tree> {
  const git = storeGit(site);
  const blobs = blobReader(git);
  const tree = new Map<string, TreeEntry>();
  const files = new Set(shown.snapshot.files.map((file) => site.prefix + file));

  async function add(path: string): Promise<void> {
    const entry = stored.get(path);
    if (entry && !isRegular(stored.get(path)) && !files.has(path))
      return void tree.set(path, entry);

    const file = fromRoot(site.prefix, path);
    const above = path.startsWith(site.prefix) ? undefined : entry;
    const real = await (above ? blobs.read(above.object) : shown.snapshot.read(file));
    if (!real) return;

    const bytes = shown.original(file, real);
    const object = objectOf(bytes);
    if (object !== entry?.object) {
      await runGit(git, ['hash-object', '-w', '--stdin'], { input: bytes });
    }
    tree.set(path, { mode: isRegular(entry) ? entry.mode : '100644', object });
  }

  const beyond = [...stored].flatMap(([path, entry]) =>
    isRegular(entry) && path.startsWith(site.prefix) ? [] : path,
  );
  const paths = [...new Set([...files, ...beyond])].filter((path) => !isOmitted(path));
  try {
    for (let start = 0; start < paths.length; start += READ_AT_ONCE) {
      await Promise.all(paths.slice(start, start + READ_AT_ONCE).map(add));
    }
  } finally {
    await blobs.close();
  }
  return tree;
}

/** The caller's own open snapshot keeps a sweep away from the objects. */
async function storedAs(site: Site, id: string): Promise<Frozen> {
  const opened = await reopenSnapshot(site, id);
  if (!opened) {
    throw new Fault('workspace', 'The snapshot has left the cache.', 'Run the command again.');
  }
  await opened.snapshot.close();
  return opened.frozen;
}

async function writeTree(site: Site, tree: Tree): Promise<string> {
  const index = join(site.cache.git, `view-index-${randomUUID()}`);
  const git = withWorkTree(storeGit(site), { tree: site.cache.git, index });
  const records = [...tree].map(([path, { mode, object }]) => `${mode} ${object}\t${path}`);
  try {
    await runGit(git, ['update-index', '-z', '--index-info'], { input: joinRecords(records) });
    return (await runGit(git, ['write-tree'])).trim();
  } finally {
    rmSync(index, { force: true });
  }
}

function objectOf(bytes: Uint8Array): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}
