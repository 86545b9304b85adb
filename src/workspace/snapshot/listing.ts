import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from '../../base/disk';
import { workspacesFolder } from '../cache-layout';
import { isExportPath } from '../export-paths';
import { GitFault, listFiles, splitRecords, tryGit, userGit, withWorkTree, type Git } from '../git';
import { isWithin } from '../process/paths';
import { childOf, foldersOf, parentsOf, relativePath } from '../relative-path';
import type { Site } from '../site';
import { MAX_FILES, MAX_LISTING_SECONDS, tooManyFiles, tooSlowToList } from './limits';
import { isClone, isWorktree } from './other-checkouts';

/** What the user's git says is in the workspace. Paths are relative to the top. */
export interface Listing {
  /** Tracked and untracked files and links. A tracked one may be gone from the disk. */
  readonly paths: ReadonlySet<string>;
  /** Folders of installed packages that nobody had ignored. */
  readonly dependencies: readonly string[];
  /** Submodules and nested repositories. */
  readonly repositories: readonly string[];
  /** Tracked, but not checked out: outside a sparse checkout, or an empty submodule. */
  readonly absent: ReadonlySet<string>;
  /** Worktrees and clones of the project itself, which are no part of it. */
  readonly otherCheckouts: readonly string[];
  /** Tracked by the top's repository, but kept out of every copy: lessons, exports, dependencies. */
  readonly leftOut: readonly string[];
}

const NEVER_LISTED = ['node_modules', '.grpo'];
/** Without a repository there is often no `.gitignore` either. */
const GENERATED = [
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.tox',
  '.nox',
  '.gradle',
  '/target/',
];
const NEVER_LISTED_PART = /(?:^|\/)(node_modules|\.grpo)(?=\/|$)/;
const ENVIRONMENT_MARKER = /\/(?:pyvenv\.cfg|conda-meta\/history)$/;
/** `ls-files -t --stage` gives "H 100644 <object> 0\tpath", or "? path" for an untracked one. */
const SUBMODULE_MODE = '160000';

export async function listWorkspace(site: Site, cancel?: AbortSignal): Promise<Listing> {
  const deadline = AbortSignal.timeout(MAX_LISTING_SECONDS * 1000);
  const signal = AbortSignal.any(cancel ? [cancel, deadline] : [deadline]);
  const paths = new Set<string>();
  const absent = new Set<string>();
  const repositories: string[] = [];
  const otherCheckouts: string[] = [];
  const leftOut: string[] = [];

  async function list(folder: string): Promise<void> {
    const nested = new Set<string>();
    const untracked: string[] = [];
    for (const record of await listRecords(site, folder, signal)) {
      const isTracked = !record.startsWith('?');
      const path = childOf(folder, record.slice(isTracked ? record.indexOf('\t') + 1 : 2));
      const isLeftOut = isExportPath(path) || NEVER_LISTED_PART.test(path);
      if (!isTracked) untracked.push(path);
      else if (isLeftOut && !folder) leftOut.push(path);

      if (path.endsWith('/')) nested.add(path.slice(0, -1));
      else if (isTracked && record.startsWith(SUBMODULE_MODE, 2)) nested.add(path);
      else if (record.startsWith('S') && !inspect(join(site.top, path))) absent.add(path);
      // Like `.grpo/`, an export is in no slot, and writing one costs no new baseline.
      else if (!isExportPath(path)) paths.add(path);
    }
    if (paths.size > MAX_FILES) throw tooManyFiles(site.top);

    const checkouts = [...new Set([...nested, ...foldersOf(untracked)])].filter(
      (path) => path !== '' && path !== folder && isWorktree(site, path),
    );
    for (const path of nested) {
      if (checkouts.includes(path)) continue;
      const isFolder = inspect(join(site.top, path))?.isDirectory();
      if (!isFolder || !existsSync(join(site.top, path, '.git'))) {
        absent.add(path);
      } else if (untracked.includes(`${path}/`) && (await isClone(site, path))) {
        checkouts.push(path);
      } else {
        repositories.push(path);
        await list(path);
      }
    }

    otherCheckouts.push(...checkouts);
    for (const path of untracked) {
      if (checkouts.some((checkout) => path.startsWith(`${checkout}/`))) paths.delete(path);
    }
  }

  await list('').catch((error: unknown) => {
    throw error === deadline.reason ? tooSlowToList(site.top) : error;
  });
  return { ...withoutDependencies(paths), repositories, absent, otherCheckouts, leftOut };
}

async function listRecords(site: Site, folder: string, signal: AbortSignal): Promise<string[]> {
  const excluded = [...NEVER_LISTED, ...(site.repository ? [] : GENERATED)];
  const here = join(site.top, folder);
  if (isWithin(site.cacheFolder, here)) {
    const own = site.cacheFolder === here ? workspacesFolder(here) : site.cacheFolder;
    excluded.push(`/${relativePath(here, own).replace(/[\\*?[]/g, '\\$&')}/`);
  }
  const args = [
    ...['-t', '--stage', '--cached', '--others', '--exclude-standard'],
    ...excluded.map((pattern) => `--exclude=${pattern}`),
  ];
  const git = gitFor(site, folder);
  const { exitCode, stdout, stderr } = await listFiles(git, args, { signal });
  if (exitCode !== 0) throw new GitFault(git, stderr);
  return splitRecords(stdout.toString());
}

function withoutDependencies(listed: Set<string>): Pick<Listing, 'paths' | 'dependencies'> {
  const dependencies = new Set<string>();
  const environments: string[] = [];
  for (const path of listed) {
    const part = NEVER_LISTED_PART.exec(path);
    if (part) listed.delete(path);
    if (part?.[1] === 'node_modules') dependencies.add(path.slice(0, part.index + part[0].length));
    if (!part && ENVIRONMENT_MARKER.test(path)) {
      environments.push(path.replace(ENVIRONMENT_MARKER, ''));
    }
  }
  for (const folder of environments) {
    dependencies.add(folder);
    for (const path of listed) if (path.startsWith(`${folder}/`)) listed.delete(path);
  }
  return { paths: listed, dependencies: [...dependencies] };
}

/** Asks the innermost repository that the path would belong to. */
export async function isIgnored(site: Site, listing: Listing, path: string): Promise<boolean> {
  const parents = parentsOf(path);
  const owner = parents.findLast((folder) => listing.repositories.includes(folder)) ?? '';
  const input = `./${path.slice(owner ? owner.length + 1 : 0)}\0`;
  const args = ['check-ignore', '--no-index', '--stdin', '-z'];
  const { exitCode } = await tryGit(gitFor(site, owner), args, { input });
  return exitCode === 0;
}

/** A folder that is no repository borrows our git directory, so that its ignore files count. */
function gitFor(site: Site, folder: string): Git {
  const git = userGit(join(site.top, folder), site.env);
  if (folder || site.repository) return git;
  const borrowed = { ...git, env: { ...git.env, GIT_DIR: site.cache.git } };
  return withWorkTree(borrowed, { tree: site.top, index: join(site.cache.git, 'no-index') });
}
