import { writeFileSync } from 'node:fs';
import { claim, withLock } from '../../base/lock';
import { modeChange, type FileChange, type Patch } from '../../base/patch';
import type { LineEnding } from '../../base/text/line-endings';
import { GitFault, tryGit, userGit } from '../git';
import type { Site } from '../site';
import { sweepIfDue } from '../sweep';
import { isMarkedGenerated, lineEndingFor } from './attributes';
import { blobReader, type BlobReader } from './blob-reader';
import { followPath, type Followed } from './follow';
import type { Frozen } from './frozen';
import { commitOf, isKept, keep, keepBriefly } from './kept-snapshots';
import { listWorkspace } from './listing';
import {
  isExecutable,
  isRegular,
  prepareStore,
  readTree,
  reportDamage,
  storeGit,
  storeWorkspace,
  type Tree,
} from './object-store';
import { snapshotRefusal } from './refusal';
import { openRepository, type Repository } from './repository';
import { storeRewound, type Rewinding } from './revision';
import { searchTree, type Match, type SearchOptions } from './search';
import { asSaved, storeReplacements, type UnsavedFile } from './unsaved';

export interface SnapshotOptions {
  /** Text that the editor holds and the disk does not. */
  readonly unsaved?: readonly UnsavedFile[];
  /** Laid over the disk and the unsaved text. */
  readonly patch?: Patch;
  /** It will not be reopened, so it must not push one that may be out of the cache. */
  readonly disposable?: boolean;
  readonly signal?: AbortSignal;
}

export interface Snapshot {
  /** Equal for equal content. `.grpo/` does not count. */
  readonly id: string;
  /** For a practice task's view, which cannot be reopened: the stored snapshot that it lies over. */
  readonly base?: string;
  /** For a replay task's view: it is of an earlier commit than the files that git ignores. */
  readonly isPast?: boolean;
  /** The commit that the workspace was on. */
  readonly commit: string | null;
  /** Regular files, sorted. Never `.grpo/`, an ignored file or a link. */
  readonly files: readonly string[];
  /** Absent outside git, and before the first commit. */
  readonly repository?: Repository;
  /** `undefined` unless the path is in `files`. */
  read(path: string): Promise<Uint8Array | undefined>;
  /**
   * Reads as a guide is read: through links within the repository, and from the disk if it is
   * Markdown that git ignores. Never a secret file, an export, or anything of `.git/` or `.grpo/`.
   */
  follow(path: string): Promise<Followed | undefined>;
  isExecutable(path: string): boolean;
  /** The line ending that `.gitattributes` sets for a path, which need not exist. */
  lineEnding(path: string): Promise<LineEnding | undefined>;
  /** Whether `.gitattributes` sets `linguist-generated` for a path. */
  isMarkedGenerated(path: string): Promise<boolean>;
  /** Lines in text files that hold any of the literal texts, at most `limit` of them. */
  search(texts: readonly string[], options: SearchOptions): Promise<Match[]>;
  /** Why no file may be written at this well-formed path ("it is ignored by git"), if so. */
  refusal(path: string): Promise<string | undefined>;
  /** The change from an earlier snapshot to this one; `undefined` if the earlier one is gone. */
  changesSince(id: string): Promise<Patch | undefined>;
  close(): Promise<void>;
}

export interface OpenSnapshot {
  readonly snapshot: Snapshot;
  readonly frozen: Frozen;
}

export async function takeSnapshot(site: Site, options: SnapshotOptions): Promise<OpenSnapshot> {
  const commit = await currentCommit(site);
  const remember = options.disposable ? keepBriefly : keep;
  const take = async (): Promise<OpenSnapshot> =>
    open(await freeze(site, options), commit, remember);
  return withLock(site.cache.indexLock, take, options.signal);
}

export function reopenSnapshot(site: Site, id: string): Promise<OpenSnapshot | undefined> {
  return withLock(site.cache.indexLock, async () => {
    await prepareStore(site);
    if (!isKept(site.cache, id)) return undefined;
    const [listing, tree] = await Promise.all([listWorkspace(site), readTree(site, id)]);
    return open({ site, id, listing, tree }, commitOf(site.cache, id));
  });
}

export function rewindSnapshot(
  frozen: Frozen,
  options: Parameters<typeof storeRewound>[1],
): Promise<OpenSnapshot & Pick<Rewinding, 'kept'>> {
  const { site } = frozen;
  const rewind: () => ReturnType<typeof rewindSnapshot> = async () => {
    const { id, commit, kept } = await storeRewound(frozen, options);
    return {
      ...open({ ...frozen, id, tree: await readTree(site, id) }, commit, keepBriefly),
      kept,
    };
  };
  return withLock(site.cache.indexLock, rewind, options.signal);
}

/** Needs the index lock, so that no sweep comes before the claim. */
function open(frozen: Frozen, commit: string | null, remember = keep): OpenSnapshot {
  const { site } = frozen;
  writeFileSync(site.cache.lastUse, site.root);
  remember(site.cache, frozen.id, commit);
  const release = claim(site.cache.readers);
  const blobs = blobReader(storeGit(site));

  const snapshot: Snapshot = {
    id: frozen.id,
    commit,
    files: regularFiles(site, frozen.tree),
    repository: commit === null ? undefined : openRepository(frozen, commit),
    async read(path) {
      const entry = frozen.tree.get(site.prefix + path);
      if (!isRegular(entry)) return undefined;
      return blobs.read(entry.object).catch((error: unknown) => {
        throw reportDamage(site, error);
      });
    },
    follow: (path) => followPath(frozen, path, blobs),
    isExecutable: (path) => isExecutable(frozen.tree.get(site.prefix + path)),
    lineEnding: (path) => lineEndingFor(frozen, path),
    isMarkedGenerated: (path) => isMarkedGenerated(frozen, path),
    search: (texts, searchOptions) => searchTree(site, frozen.id, { ...searchOptions, texts }),
    refusal: (path) => snapshotRefusal(frozen, path),
    changesSince: (id) => changesSince(frozen, id, blobs),
    async close() {
      await blobs.close().finally(release);
      // Sweeping waits for the close, where it delays no verdict.
      await sweepIfDue(site);
    },
  };
  return { snapshot, frozen };
}

async function freeze(site: Site, options: SnapshotOptions): Promise<Frozen> {
  const { unsaved = [], patch = [], signal } = options;
  const saved = await freezeDisk(site, signal);

  const laid = [];
  for (const file of unsaved) {
    if (!(await snapshotRefusal(saved, file.path))) laid.push(asSaved(site, file));
  }
  laid.push(...patch);
  const id = laid.length > 0 ? await storeReplacements(site, saved.tree, laid) : saved.id;
  const tree = id === saved.id ? saved.tree : await readTree(site, id);
  return { ...saved, id, tree };
}

/** A first failure may be a file that changed while git read it; a second, a damaged store. */
async function freezeDisk(site: Site, signal?: AbortSignal): Promise<Frozen> {
  for (let attempt = 1; ; attempt++) {
    await prepareStore(site);
    const listed = listWorkspace(site, signal);
    try {
      const id = await storeWorkspace(site, listed, signal);
      return { site, id, listing: await listed, tree: await readTree(site, id) };
    } catch (error) {
      await listed;
      if (!(error instanceof GitFault) || attempt === 3) throw error;
      if (attempt === 2) reportDamage(site, error);
    }
  }
}

async function currentCommit(site: Site): Promise<string | null> {
  if (!site.repository) return null;
  const args = ['rev-parse', '--verify', '--quiet', 'HEAD'];
  const { exitCode, stdout } = await tryGit(userGit(site.top, site.env), args);
  return exitCode === 0 ? stdout.toString().trim() : null;
}

function regularFiles({ prefix }: Site, tree: Tree): string[] {
  const files = [];
  for (const [path, entry] of tree) {
    if (isRegular(entry) && path.startsWith(prefix)) files.push(path.slice(prefix.length));
  }
  return files.sort();
}

async function changesSince(
  { site, tree }: Frozen,
  id: string,
  blobs: BlobReader,
): Promise<Patch | undefined> {
  if (!isKept(site.cache, id)) return undefined;
  const earlier = await readTree(site, id);
  const paths = new Set([...regularFiles(site, earlier), ...regularFiles(site, tree)]);

  const changes: FileChange[] = [];
  for (const path of [...paths].sort()) {
    const [before, after] = [earlier, tree]
      .map((side) => side.get(site.prefix + path))
      .map((entry) => (isRegular(entry) ? entry.object : undefined));
    const mode = modeChange({
      before: isExecutable(earlier.get(site.prefix + path)),
      after: isExecutable(tree.get(site.prefix + path)),
    });
    if (before === after && mode.executable === undefined) continue;
    changes.push({
      path,
      before: before ? await blobs.read(before) : null,
      after: after ? await blobs.read(after) : null,
      ...(after && mode),
    });
  }
  return changes;
}
