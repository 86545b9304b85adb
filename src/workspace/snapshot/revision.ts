/**
 * A snapshot as it would be without the changes since a commit. Only the changed files come from
 * the commit, so line endings and large files stay as the user's checkout has them.
 */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '../../base/fault';
import { count } from '../../base/text/text';
import { GitFault, historyGit, joinRecords, runGit, tryGit, withWorkTree } from '../git';
import type { Site } from '../site';
import type { Frozen } from './frozen';
import { storeGit } from './object-store';
import { differencesFrom, ownPath, resolveCommit, type Difference } from './revision-changes';

const MOST_CHANGED_FILES = 1000;

export interface Rewinding {
  /** The new tree in the store. */
  readonly id: string;
  readonly commit: string;
  /** Paths from the top that differ from the commit, and could not be taken back. */
  readonly kept: readonly string[];
}

export interface RewindOptions {
  readonly revision: string;
  /** How many files may differ. */
  readonly mostFiles?: number;
  /** Files that stay as they are now, if the commit has them too. */
  readonly keeping?: RegExp;
  readonly signal?: AbortSignal;
}

/** Needs the index lock. */
export async function storeRewound(
  frozen: Frozen,
  { revision, mostFiles = MOST_CHANGED_FILES, keeping, signal }: RewindOptions,
): Promise<Rewinding> {
  const { site } = frozen;
  const commit = await resolveCommit(site, revision);
  const { differences: all, kept } = await differencesFrom(frozen, commit, signal);
  const differences = all.filter(({ path, was, now }) => !(was && now && keeping?.test(path)));
  if (differences.length > mostFiles) {
    throw new Fault(
      'usage',
      `${count(differences.length, 'file')} differ from ${revision}, and the limit is ${count(mostFiles, 'file')}.`,
      'Name a nearer base, or add generated files to .gitignore.',
    );
  }

  // Removals go first, since a file may have taken the place of a folder.
  const stored = await storedAmong(site, differences);
  const records = [];
  for (const difference of differences.toSorted((a, b) => Number(!!a.was) - Number(!!b.was))) {
    const { path, was } = difference;
    const isStored = was && stored.has(was.object);
    records.push(
      isStored ? `${was.mode} ${was.object}\t${path}` : await indexRecord(site, difference, signal),
    );
  }

  const index = join(site.cache.git, 'revision-index');
  for (const stale of [index, `${index}.lock`]) rmSync(stale, { force: true });
  const git = withWorkTree(storeGit(site), { tree: site.top, index });
  await runGit(git, ['read-tree', frozen.id], { signal });
  await runGit(git, ['update-index', '-z', '--index-info'], { input: joinRecords(records) });
  return { id: (await runGit(git, ['write-tree'])).trim(), commit, kept };
}

/** Neighbouring commits share most of their files, which so are copied once. */
async function storedAmong(site: Site, differences: readonly Difference[]): Promise<Set<string>> {
  const input = differences.map(({ was }) => (was ? `${was.object}\n` : '')).join('');
  const output = await runGit(storeGit(site), ['cat-file', '--batch-check'], { input });
  return new Set(output.match(/^\w+(?= blob )/gm));
}

/** Copies the commit's version of a file to the store, as a checkout would write it. */
async function indexRecord(
  site: Site,
  difference: Difference,
  signal?: AbortSignal,
): Promise<string> {
  const { path, owner, was } = difference;
  if (!was) return `0 ${'0'.repeat(40)}\t${path}`;

  const history = historyGit(join(site.top, owner), site.env);
  const args = ['cat-file', '--filters', `--path=${ownPath(difference)}`, was.object];
  const { exitCode, stdout, stderr } = await tryGit(history, args, { signal });
  if (exitCode !== 0) throw new GitFault(history, stderr);

  const object = await runGit(storeGit(site), ['hash-object', '-w', '--stdin'], { input: stdout });
  return `${was.mode} ${object.trim()}\t${path}`;
}
