import { mkdirSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { inspect } from '../base/disk';
import { Fault } from '../base/fault';
import { layoutFor, workspacesFolder, type CacheLayout } from './cache-layout';
import { GitFault, tryGit, userGit } from './git';
import { homeFolder, isWithin, realPath } from './process/paths';
import { relativePath } from './relative-path';

export interface WorkspaceOptions {
  readonly root: string;
  readonly cacheFolder: string;
  readonly env: NodeJS.ProcessEnv;
}

/** Where a workspace lies. All its absolute paths are free of links. */
export interface Site extends WorkspaceOptions {
  /** The top of the repository, or the root when there is none. A snapshot holds all under it. */
  readonly top: string;
  /** From the top to the root: empty, or ending in a slash. */
  readonly prefix: string;
  readonly repository?: Repository;
  readonly cache: CacheLayout;
}

export interface Repository {
  readonly top: string;
  /** This checkout's own git folder, with its index. */
  readonly gitFolder: string;
  /** The folder that all worktrees share, with the objects and refs. */
  readonly commonFolder: string;
}

export async function locateSite(options: WorkspaceOptions): Promise<Site> {
  const { env } = options;
  const root = realPath(options.root);
  if (!root || !inspect(root)?.isDirectory()) {
    throw new Fault('workspace', `${options.root} is not a folder.`, "Open a project's folder.");
  }
  if (isTooWide(root, env)) {
    throw new Fault(
      'workspace',
      `${root} is your home folder or lies above it, and a workspace must be a single project.`,
      "Open the project's own folder.",
    );
  }

  const repository = await findRepository(root, env);
  const top = repository?.top ?? root;
  const cacheFolder = createCache(options.cacheFolder);
  return {
    root,
    top,
    prefix: top === root ? '' : `${relativePath(top, root)}/`,
    repository,
    cacheFolder,
    cache: layoutFor(cacheFolder, root),
    env,
  };
}

export function isTooWide(folder: string, env: NodeJS.ProcessEnv): boolean {
  return dirname(folder) === folder || isWithin(homeFolder(env), folder);
}

/** A repository of dotfiles in the home folder does not count, nor one that ignores the root. */
async function findRepository(
  root: string,
  env: NodeJS.ProcessEnv,
): Promise<Repository | undefined> {
  const git = userGit(root, env);
  const args = ['rev-parse', '--show-toplevel', '--git-dir', '--git-common-dir'];
  const { exitCode, stdout, stderr } = await tryGit(git, args);
  if (exitCode !== 0) {
    if (stderr.includes('not a git repository')) return undefined;
    throw new GitFault(git, stderr);
  }

  const lines = stdout.toString().split('\n');
  const [top, gitFolder, commonFolder] = lines.map((line) => realPath(resolve(root, line)));
  if (!top || !gitFolder || !commonFolder) return undefined;
  const repository = { top, gitFolder, commonFolder };
  if (top === root) return repository;
  if (!isWithin(root, top) || isTooWide(top, env)) return undefined;
  const ignored = await tryGit(userGit(top, env), ['check-ignore', '--quiet', '--', root]);
  return ignored.exitCode === 0 ? undefined : repository;
}

/** Where git keeps the history, when that is outside the top, as for a linked worktree. */
export function historyFolders({ top, repository }: Site): string[] {
  return repository && !isWithin(repository.commonFolder, top) ? [repository.commonFolder] : [];
}

function createCache(folder: string): string {
  // It holds copies of private code, and perhaps of `.env` files.
  mkdirSync(workspacesFolder(folder), { recursive: true, mode: 0o700 });
  return realpathSync.native(folder);
}

/** Rethrows. A full disk or a read-only cache is for the user to mend, and no bug of ours. */
export function explainCacheError(error: unknown): never {
  if (!(error instanceof Error && 'syscall' in error)) throw error;
  throw new Fault(
    'workspace',
    `The workspace could not be copied to the cache (${error.message}).`,
    'Free some disk space, or set GRPO_CACHE_DIR to a folder that you can write to.',
  );
}
