/**
 * The user's recent commits, written anew without what a candidate may not read. Git's own ways to
 * hide an object can be switched off, so what is hidden is simply not there.
 */
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { entriesOf, inspect, remove } from '../../../base/disk';
import { shortHash } from '../../../base/hash';
import { redactSecrets } from '../../../base/secrets/secrets';
import { GitFault, privateGit, startGit, type Git } from '../../../workspace/git';
import { recentCommits, type Version } from '../../../workspace/recent-commits';
import type { Site } from '../../../workspace/site';
import { createGitDirectory } from '../../../workspace/snapshot/object-store';

/** A git directory in the cache, with one pack. */
export interface Past {
  readonly folder: string;
  readonly tip: string;
}

/** Paths are from the top. */
export interface Filter {
  readonly hides: (path: string) => boolean;
  readonly show: (path: string, bytes: Uint8Array) => Uint8Array;
}

/** Raise it when more is masked or hidden, so that what is in the cache lapses. */
const VERSION = 1;
const KEPT_MS = 24 * 3_600_000;
const READ_AT_ONCE = 64;
const LINK = '120000';
const WITHHELD = '(This message is withheld.)\n';

/** `undefined` where git cannot tell it, as in a damaged repository. It holds only ancestors. */
export async function pastOf(
  site: Site,
  commit: string,
  filter: Filter,
): Promise<Past | undefined> {
  const recent = recentCommits(site, commit);
  try {
    const hidden = (await recent.paths()).filter(filter.hides);
    const all = join(site.cache.history, 'past');
    const folder = join(all, shortHash(JSON.stringify([VERSION, commit, hidden]), 20));
    if (!existsSync(folder)) await build(folder, { all, site, stream: rewritten(recent, filter) });

    utimesSync(folder, new Date(), new Date());
    const branch = join(folder, 'refs', 'heads', 'main');
    return existsSync(branch) ? { folder, tip: readFileSync(branch, 'utf8').trim() } : undefined;
  } catch (error) {
    if (error instanceof GitFault) return undefined;
    throw error;
  } finally {
    await recent.close();
  }
}

type Stream = AsyncIterable<string | Uint8Array>;

async function build(
  folder: string,
  { all, site, stream }: { all: string; site: Site; stream: Stream },
): Promise<void> {
  for (const { name } of entriesOf(all)) {
    const usedAt = inspect(join(all, name))?.mtimeMs ?? 0;
    if (Date.now() - usedAt > KEPT_MS) await remove(join(all, name));
  }
  mkdirSync(all, { recursive: true });
  const draft = mkdtempSync(join(all, 'draft-'));
  try {
    createGitDirectory(draft);
    await importInto(privateGit(draft, site.env), stream);
    renameSync(draft, folder);
  } catch (error) {
    // Another solve may have made the same in the meantime.
    if (!existsSync(folder)) throw error;
  } finally {
    await remove(draft);
  }
}

async function importInto(git: Git, stream: Stream): Promise<void> {
  const options = ['--quiet', '--done', '--depth=0', '--date-format=raw-permissive'];
  const child = startGit(git, ['-c', 'fastimport.unpackLimit=0', 'fast-import', ...options]);
  let stderr = '';
  child.stderr.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
  await Promise.allSettled([pipeline(stream, child.stdin), once(child, 'close')]);
  if (child.exitCode !== 0) throw new GitFault(git, stderr);
}

/** The input of `git fast-import`. */
async function* rewritten(recent: ReturnType<typeof recentCommits>, filter: Filter): Stream {
  async function shown({ path, mode, read }: Version): Promise<Shown> {
    const bytes = await read?.();
    const seen = bytes && mode !== LINK ? filter.show(path, bytes) : bytes;
    return { path, mode, bytes: seen, isAltered: seen !== bytes };
  }

  for (const commit of await recent.commits()) {
    const versions = commit.versions.filter(({ path }) => !filter.hides(path));
    for (let start = 0; start < versions.length; start += READ_AT_ONCE) {
      const files = await Promise.all(versions.slice(start, start + READ_AT_ONCE).map(shown));
      // A commit that is all about a secret or a lesson may well tell it.
      const message = files.every(({ isAltered }) => isAltered)
        ? WITHHELD
        : redactSecrets(commit.message);
      if (start === 0)
        yield* [`commit refs/heads/main\n${commit.people}\n`, ...data(Buffer.from(message))];

      for (const { path, mode, bytes } of files) {
        const quoted = `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
        yield* bytes ? [`M ${mode} inline ${quoted}\n`, ...data(bytes)] : [`D ${quoted}\n`];
      }
    }
  }
  yield 'done\n';
}

interface Shown extends Pick<Version, 'path' | 'mode'> {
  readonly bytes: Uint8Array | undefined;
  readonly isAltered: boolean;
}

function data(bytes: Uint8Array): (string | Uint8Array)[] {
  return [`data ${bytes.length}\n`, bytes, '\n'];
}
