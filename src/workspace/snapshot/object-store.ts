/**
 * The private git directory that holds the snapshots. It borrows no objects from the user's
 * repository, so that it never touches one, and their `git gc` cannot take one away.
 */
import { accessSync, constants, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { giveWay, inspect, remove, unlessUnreachable } from '../../base/disk';
import { Fault, messageOf } from '../../base/fault';
import { countClaims } from '../../base/lock';
import {
  joinRecords,
  privateGit,
  runGit,
  splitRecords,
  tryGit,
  withWorkTree,
  type Git,
} from '../git';
import { parentOf } from '../relative-path';
import type { Site } from '../site';
import { checkSize } from './limits';
import type { Listing } from './listing';

const isWindows = process.platform === 'win32';

const CONFIG = `[core]
  repositoryformatversion = 0
  filemode = ${!isWindows}
  symlinks = ${!isWindows}
  longpaths = true
  compression = 1
[gc]
  auto = 0
`;

/** Bytes go in and come out as they are, whatever the repository's `.gitattributes` says. */
const ATTRIBUTES = '* -text -filter -ident -working-tree-encoding !eol !diff\n';

const DAMAGE_NOTE = 'damaged';

/** Git searches a pack ten times faster than loose objects, which are a file each. */
export const REPACK = ['repack', '-d', '-q', '-n', '--window=0', '--no-write-bitmap-index'];
const WORTH_A_PACK = 1000;

export interface TreeEntry {
  readonly mode: string;
  readonly object: string;
}

/** Every file and link of a snapshot, by its path from the top. */
export type Tree = ReadonlyMap<string, TreeEntry>;

export function isRegular(entry: TreeEntry | undefined): entry is TreeEntry {
  return entry?.mode.startsWith('100') ?? false;
}

export function isExecutable(entry: TreeEntry | undefined): boolean {
  return entry?.mode === '100755';
}

export function storeGit(site: Site): Git {
  return privateGit(site.cache.git, site.env);
}

/** The least that git takes for a repository. HEAD comes last, and marks it as complete. */
export function createGitDirectory(folder: string): void {
  if (existsSync(join(folder, 'HEAD'))) return;
  for (const part of ['objects', 'refs', 'info']) {
    mkdirSync(join(folder, part), { recursive: true });
  }
  writeFileSync(join(folder, 'config'), CONFIG);
  writeFileSync(join(folder, 'info', 'attributes'), ATTRIBUTES);
  writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/main\n');
}

/** Makes the store, anew if a cache cleaner or a power cut has damaged it. Needs the index lock. */
export async function prepareStore({ cache }: Site): Promise<void> {
  const isDamaged = existsSync(join(cache.git, DAMAGE_NOTE)) && countClaims(cache.readers) === 0;
  if (isDamaged) await remove(join(cache.git, 'HEAD'));
  if (!existsSync(join(cache.git, 'HEAD'))) await remove(cache.git);
  createGitDirectory(cache.git);
}

/** Has the next snapshot start from an empty store. */
export function reportDamage({ cache }: Site, cause: unknown): Fault {
  unlessUnreachable(() => writeFileSync(join(cache.git, DAMAGE_NOTE), ''));
  return new Fault(
    'workspace',
    `The snapshot cannot be read from the cache.\n${cause instanceof Fault ? cause.reason : messageOf(cause)}`,
    'Check that the disk has room, and try again: the cache will be rebuilt.',
  );
}

/** Brings the private index up to date with the disk and returns its tree. Needs the index lock. */
export async function storeWorkspace(
  site: Site,
  listed: Promise<Listing>,
  signal?: AbortSignal,
): Promise<string> {
  const index = join(site.cache.git, 'index');
  const git = withWorkTree(storeGit(site), { tree: site.top, index });
  rmSync(`${index}.lock`, { force: true });

  const [{ paths }, indexed, changed] = await Promise.all([
    listed,
    runGit(git, ['ls-files', '-z'], { signal }).then(splitRecords),
    runGit(git, ['diff-files', '--name-only', '-z'], { signal }).then(splitRecords),
  ]);
  const unchanged = new Set(indexed);
  for (const path of changed) unchanged.delete(path);

  const fresh = [...paths].filter((path) => !unchanged.has(path));
  const added = await storableFiles(site.top, fresh, signal);
  checkSize(added);
  const addedPaths = new Set(added.map(({ path }) => path));
  const removed = indexed.filter((path) =>
    unchanged.has(path) ? !paths.has(path) : !addedPaths.has(path),
  );

  const update = async (flags: string[], records: string[]): Promise<void> => {
    if (records.length === 0) return;
    const input = joinRecords(records);
    await runGit(git, ['update-index', ...flags, '-z', '--stdin'], { input, signal });
  };
  await update(['--force-remove'], removed);
  await update(['--add', '--remove', '--replace'], [...addedPaths]);
  const id = (await runGit(git, ['write-tree'], { signal })).trim();
  if (added.length >= WORTH_A_PACK) await tryGit(git, REPACK, { signal });
  return id;
}

/** Leaves out what git would stop at: a folder, a socket, an unreadable file, a path through a link. */
async function storableFiles(
  top: string,
  paths: readonly string[],
  signal?: AbortSignal,
): Promise<{ path: string; size: number }[]> {
  const realFolders = new Map([['', true]]);
  function isRealFolder(folder: string): boolean {
    const answer =
      realFolders.get(folder) ??
      (isRealFolder(parentOf(folder)) && inspect(join(top, folder))?.isDirectory() === true);
    realFolders.set(folder, answer);
    return answer;
  }

  const files = [];
  for (const path of paths) {
    await giveWay(signal);
    const file = join(top, path);
    const stats = isRealFolder(parentOf(path)) ? inspect(file) : undefined;
    if (stats?.isSymbolicLink() || (stats?.isFile() && isReadable(file))) {
      files.push({ path, size: stats.size });
    }
  }
  return files;
}

function isReadable(file: string): boolean {
  return unlessUnreachable(() => (accessSync(file, constants.R_OK), true)) ?? false;
}

export async function readTree(site: Site, id: string): Promise<Tree> {
  const tree = new Map<string, TreeEntry>();
  // Each record is "100644 blob <40 digits>\t<path>".
  for (const record of splitRecords(await runGit(storeGit(site), ['ls-tree', '-r', '-z', id]))) {
    tree.set(record.slice(53), { mode: record.slice(0, 6), object: record.slice(12, 52) });
  }
  return tree;
}
