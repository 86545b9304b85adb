/** Reads the line of commits that leads to one, as far back as is quick. It fetches nothing. */
import { historyGit, runGit, splitRecords, type Git } from './git';
import type { Site } from './site';
import { blobReader } from './snapshot/blob-reader';

export interface Commit {
  /** Its `author` and `committer` lines. */
  readonly people: string;
  readonly message: string;
  /** What it changed, removals first. For the oldest one, every file. */
  readonly versions: readonly Version[];
}

export interface Version {
  /** From the top. */
  readonly path: string;
  readonly mode: string;
  /** Absent for a file that is deleted, too large or a submodule. */
  readonly read?: () => Promise<Uint8Array>;
}

interface RecentCommits {
  /** The files of the newest one. */
  paths(): Promise<string[]>;
  /** Oldest first. A merge stands for all that it brought in. */
  commits(): Promise<Commit[]>;
  close(): Promise<void>;
}

interface Change {
  readonly path: string;
  readonly mode: string;
  readonly object: string;
  readonly replaced?: string;
}

const MOST_COMMITS = 500;
const MOST_OLD_BYTES = 32 * 1024 ** 2;
const LARGEST_FILE = 1024 ** 2;
const CUT = 'All older commits, in one\n';

export function recentCommits({ top, env }: Site, tip: string): RecentCommits {
  const user = historyGit(top, env);
  const git = { ...user, flags: [...user.flags, '-c', 'protocol.allow=never'] };
  const objects = blobReader(git);

  async function commits(): Promise<Commit[]> {
    const args = ['rev-list', '--first-parent', `--max-count=${MOST_COMMITS}`, tip, '--'];
    const ids = (await runGit(git, args)).trim().split('\n');
    const [changes, files] = await Promise.all([changesAlong(git, ids), filesOf(git, tip)]);
    const sizes = await sizesOf(git, [
      ...files.map(({ object }) => object),
      ...changes.flat().flatMap(({ replaced }) => replaced ?? []),
    ]);
    const fits = (object = ''): boolean => (sizes.get(object) ?? Infinity) <= LARGEST_FILE;

    let room = MOST_OLD_BYTES;
    const end = changes.findIndex((some) => {
      for (const { replaced = '' } of some) room -= fits(replaced) ? (sizes.get(replaced) ?? 0) : 0;
      return room < 0;
    });
    const kept = end === -1 ? changes : changes.slice(0, end);
    const oldest = await filesOf(git, ids[kept.length] ?? tip);

    // A large file would use up the room, so it stands as it is today from the oldest commit on.
    const large = files.filter(
      ({ object }) => !fits(object) && (sizes.get(object) ?? Infinity) <= MOST_OLD_BYTES,
    );
    const isSmall = ({ path }: Change): boolean => !large.some((one) => one.path === path);
    const lists = [...kept, oldest].map((list) => list.filter(isSmall));
    lists.at(-1)?.push(...large);

    const versionOf = (change: Change): Version => {
      const { path, mode, object } = change;
      const isRead = fits(object) || large.includes(change);
      return isRead ? { path, mode, read: () => objects.read(object) } : { path, mode };
    };
    const read = lists.map(async (list, index) => ({
      ...parseCommit(await objects.read(ids[index] ?? tip), { isOldest: index === kept.length }),
      versions: list.map(versionOf).sort((a, b) => Number(!!a.read) - Number(!!b.read)),
    }));
    return (await Promise.all(read)).reverse();
  }

  return {
    paths: async () => (await filesOf(git, tip)).map(({ path }) => path),
    commits,
    close: () => objects.close(),
  };
}

/** What each of the commits but the last changed in the next. */
async function changesAlong(git: Git, ids: readonly string[]): Promise<Change[][]> {
  const input = ids.slice(1).map((parent, index) => `${ids[index]} ${parent}\n`);
  const args = ['diff-tree', '--stdin', '--always', '-r', '-z', '--raw', '--no-renames'];
  const records = splitRecords(await runGit(git, args, { input: input.join('') })).values();

  // A commit's id is followed by ":<mode> <mode> <object> <object> <status>" and a path for each file.
  const changes: Change[][] = [];
  for (const record of records) {
    if (record.startsWith(':')) {
      const [, mode = '', replaced, object = ''] = record.split(' ');
      changes.at(-1)?.push({ path: records.next().value ?? '', mode, object, replaced });
    } else {
      changes.push([]);
    }
  }
  return changes;
}

async function filesOf(git: Git, commit: string): Promise<Change[]> {
  return splitRecords(await runGit(git, ['ls-tree', '-r', '-z', commit])).map((record) => {
    const [mode = '', , object = ''] = record.split(/[ \t]/, 3);
    return { path: record.slice(record.indexOf('\t') + 1), mode, object };
  });
}

/** Only files' contents have one here. */
async function sizesOf(git: Git, objects: readonly string[]): Promise<Map<string, number>> {
  const input = [...new Set(objects)].map((object) => `${object}\n`).join('');
  const output = await runGit(git, ['cat-file', '--batch-check', '--buffer'], { input });
  const found = [...output.matchAll(/^(\w+) blob (\d+)$/gm)];
  return new Map(found.map(([, object = '', size]) => [object, Number(size)]));
}

function parseCommit(
  bytes: Uint8Array,
  { isOldest }: { isOldest: boolean },
): Omit<Commit, 'versions'> {
  const [header = '', ...paragraphs] = Buffer.from(bytes).toString().split('\n\n');
  const people = header.split('\n').filter((line) => /^(author|committer) /.test(line));
  const isCut = isOldest && header.includes('\nparent ');
  return { people: people.join('\n'), message: isCut ? CUT : paragraphs.join('\n\n') };
}
