/** How a snapshot differs from a commit. It writes nothing, and runs no filter of the user's. */
import { join } from 'node:path';
import { Fault } from '../../base/fault';
import { isExportPath } from '../export-paths';
import { historyGit, joinRecords, runGit, splitRecords, tryGit, type Git } from '../git';
import { childOf, parentsOf } from '../relative-path';
import type { Site } from '../site';
import type { Frozen } from './frozen';
import { isRegular, type Tree, type TreeEntry } from './object-store';

export interface Difference {
  /** From the top. */
  readonly path: string;
  /** The folder of the repository that holds it: a submodule, or the top itself. */
  readonly owner: string;
  /** In the user's repository. */
  readonly was?: TreeEntry;
  /** In the store. */
  readonly now?: TreeEntry;
}

interface Revision {
  readonly owner: string;
  readonly commit: string;
  readonly signal?: AbortSignal;
}

const SUBMODULE_MODE = '160000';
const IN_NO_SNAPSHOT = /(?:^|\/)(?:node_modules|\.grpo)\//;

export async function resolveCommit(site: Site, revision: string): Promise<string> {
  if (!site.repository) {
    const reason = `${site.root} is in no git repository, so there is no base to compare it with.`;
    throw new Fault('workspace', reason, 'Commit the project to git first.');
  }
  // Git would read a leading dash as an option, and a leading caret as "all but".
  if (/^[^-^\0][^\0]*$/.test(revision)) {
    const args = ['rev-parse', '--verify', '--quiet', `${revision}^{commit}`];
    const { exitCode, stdout } = await tryGit(historyGit(site.top, site.env), args);
    if (exitCode === 0) return stdout.toString().trim();
  }
  throw new Fault(
    'usage',
    `The base "${revision}" names no commit of this repository.`,
    revision === 'HEAD'
      ? 'Make a first commit.'
      : 'Give a branch, a tag or a commit, such as HEAD~1.',
  );
}

/** The regular files under the root that differ, and the other paths that do. */
export async function differencesFrom(
  frozen: Frozen,
  commit: string,
  signal?: AbortSignal,
): Promise<{ differences: Difference[]; kept: string[] }> {
  const { site } = frozen;
  const changed = await changesIn(frozen, { owner: '', commit, signal });
  const canTakeBack = ({ path, was, now }: Difference): boolean =>
    path.startsWith(site.prefix) && [was, now].every((entry) => !entry || isRegular(entry));
  return {
    differences: changed.filter(canTakeBack),
    kept: changed.filter((one) => !canTakeBack(one)).map(({ path }) => path),
  };
}

/** The path of a file in the repository that holds it. */
export function ownPath({ path, owner }: Difference): string {
  return owner ? path.slice(owner.length + 1) : path;
}

/** One repository against its commit, and each submodule against the commit recorded for it there. */
async function changesIn(
  frozen: Frozen,
  { owner, commit, signal }: Revision,
): Promise<Difference[]> {
  const { site, tree, listing } = frozen;
  const git = historyGit(join(site.top, owner), site.env);
  const committed = await readCommit(git, { owner, commit, signal });
  const hasModes = await tracksModes(git);

  const apart = new Set([...listing.repositories, ...listing.absent, ...listing.dependencies]);
  const isComparable = ({ path, was }: Difference): boolean =>
    was?.mode !== SUBMODULE_MODE &&
    !IN_NO_SNAPSHOT.test(path) &&
    !isExportPath(path) &&
    ![...parentsOf(path), path].some((step) => step.length > owner.length && apart.has(step));
  const unequal = [...new Set([...committed.keys(), ...tree.keys()])]
    .filter((path) => path.startsWith(owner && `${owner}/`))
    .map((path) => ({ path, owner, was: committed.get(path), now: tree.get(path) }))
    .map((file) => (hasModes ? file : withTodaysMode(file)))
    .filter((file) => file.was?.object !== file.now?.object || changesMode(file))
    .filter(isComparable);

  // What a filter such as Git LFS stores cannot be compared with the disk without running it.
  const filtered = await withFilters(git, unequal.map(ownPath), signal);
  const unfiltered = unequal.filter((file) => !file.was || !filtered.has(ownPath(file)));
  const changed = await withoutConversions(git, unfiltered, signal);

  for (const path of listing.repositories) {
    const was = committed.get(path);
    if (was?.mode !== SUBMODULE_MODE) continue;
    const submodule = historyGit(join(site.top, path), site.env);
    const { exitCode } = await tryGit(submodule, ['cat-file', '-e', was.object]);
    if (exitCode !== 0) changed.push({ path, owner, was });
    else changed.push(...(await changesIn(frozen, { owner: path, commit: was.object, signal })));
  }
  return changed;
}

/** On some file systems every file looks executable, or none does, and git is told to pay no heed. */
async function tracksModes(git: Git): Promise<boolean> {
  const { stdout } = await tryGit(git, ['config', '--type=bool', 'core.filemode']);
  return stdout.toString().trim() !== 'false';
}

function changesMode({ was, now }: Difference): boolean {
  return isRegular(was) && isRegular(now) && was.mode !== now.mode;
}

function withTodaysMode(file: Difference): Difference {
  const { was, now } = file;
  return isRegular(was) && isRegular(now) ? { ...file, was: { ...was, mode: now.mode } } : file;
}

async function readCommit(git: Git, { owner, commit, signal }: Revision): Promise<Tree> {
  const records = splitRecords(await runGit(git, ['ls-tree', '-r', '-z', commit], { signal }));
  // Each is "<mode> <type> <object>\t<path>". The object's length depends on the repository's hash.
  return new Map(
    records.map((record) => {
      const tab = record.indexOf('\t');
      const [mode = '', , object = ''] = record.slice(0, tab).split(' ');
      return [childOf(owner, record.slice(tab + 1)), { mode, object }];
    }),
  );
}

async function withFilters(
  git: Git,
  paths: readonly string[],
  signal?: AbortSignal,
): Promise<Set<string>> {
  const input = joinRecords(paths);
  const output = await runGit(git, ['check-attr', '-z', '--stdin', 'filter'], { input, signal });
  // Three records a path: the path, the attribute and its value.
  const records = splitRecords(output);
  const isFiltered = (index: number): boolean =>
    !['unspecified', 'unset'].includes(records[index + 2] ?? '');
  return new Set(records.filter((_, index) => index % 3 === 0 && isFiltered(index)));
}

/** Leaves out the files that git would store as they are in the commit: CRLF checkouts, say. */
async function withoutConversions(
  git: Git,
  files: readonly Difference[],
  signal?: AbortSignal,
): Promise<Difference[]> {
  const onBothSides = files.filter(({ was, now }) => isRegular(was) && isRegular(now));
  const paths = onBothSides.map(ownPath);
  const objects = await objectsOnDisk(git, paths, signal);
  const same = new Set(onBothSides.filter(({ was }, index) => was?.object === objects[index]));
  return files.filter((file) => !same.has(file) || changesMode(file));
}

async function objectsOnDisk(
  git: Git,
  paths: readonly string[],
  signal?: AbortSignal,
): Promise<string[]> {
  const quoted = (path: string): string =>
    `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`;
  const input = paths.map(quoted).join('');
  return (await runGit(git, ['hash-object', '--stdin-paths'], { input, signal })).split('\n');
}
