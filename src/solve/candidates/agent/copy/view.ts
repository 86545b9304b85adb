/** The tree that an agent is shown, and the one commit that its copy's history holds. */
import { createHash, randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '../../../../base/fault';
import type { AgentJob } from '../../../../models/agent';
import { joinRecords, runGit, withWorkTree, type Git } from '../../../../workspace/git';
import type { Site } from '../../../../workspace/site';
import type { Frozen } from '../../../../workspace/snapshot/frozen';
import {
  isRegular,
  storeGit,
  type Tree,
  type TreeEntry,
} from '../../../../workspace/snapshot/object-store';
import { reopenSnapshot } from '../../../../workspace/snapshot/snapshot';

export interface View {
  readonly frozen: Frozen;
  readonly commit: string;
}

const AUTHOR = { name: 'GRPO Lessons', email: 'grpo@example.invalid' };

/**
 * Whoever wraps a snapshot decides what it shows, so its files come from `files` and `read` alone.
 * The store adds what those do not tell: modes, links, and what lies above the root.
 */
export async function viewOf(
  site: Site,
  snapshot: AgentJob['snapshot'],
  isOmitted: (path: string) => boolean,
): Promise<View> {
  const stored = await storedAs(site, snapshot.base ?? snapshot.id);
  const git = storeGit(site);

  const tree = new Map<string, TreeEntry>();
  for (const [path, entry] of stored.tree) {
    const isBeyond = !isRegular(entry) || !path.startsWith(site.prefix);
    if (isBeyond && !isOmitted(path)) tree.set(path, entry);
  }
  for (const file of snapshot.files) {
    const path = site.prefix + file;
    const bytes = isOmitted(path) ? undefined : await snapshot.read(file);
    if (!bytes) continue;

    const entry = stored.tree.get(path);
    const object = objectOf(bytes);
    if (object !== entry?.object)
      await runGit(git, ['hash-object', '-w', '--stdin'], { input: bytes });
    tree.set(path, { mode: isRegular(entry) ? entry.mode : '100644', object });
  }

  const id = await writeTree(site, tree);
  const commit = await runGit(asAuthor(git), ['commit-tree', '-m', 'The workspace', id]);
  return { frozen: { ...stored, id, tree }, commit: commit.trim() };
}

/** Gives a slot's empty git directory the view's commit, and no object that the view lacks. */
export async function writeHistory(
  { frozen, commit }: View,
  { gitFolder, signal }: { gitFolder: string; signal: AbortSignal },
): Promise<void> {
  const packs = join(gitFolder, 'objects', 'pack');
  for (const folder of [packs, join(gitFolder, 'refs', 'heads')]) mkdirSync(folder);
  const args = ['pack-objects', '--quiet', '--revs', '--window=0', join(packs, 'pack')];
  await runGit(storeGit(frozen.site), args, { input: `${commit}\n`, signal });

  writeFileSync(join(gitFolder, 'refs', 'heads', 'main'), `${commit}\n`);
  const settings = `[user]\n  name = ${AUTHOR.name}\n  email = ${AUTHOR.email}\n[commit]\n  gpgsign = false\n`;
  appendFileSync(join(gitFolder, 'config'), settings);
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

function asAuthor(git: Git): Git {
  return { ...git, flags: ['-c', `user.name=${AUTHOR.name}`, '-c', `user.email=${AUTHOR.email}`] };
}
