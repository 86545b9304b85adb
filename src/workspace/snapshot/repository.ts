/** Reads the user's commits for what the disk does not hold. */
import { once } from 'node:events';
import { shortHash } from '../../base/hash';
import { escapeRegExp } from '../../base/text/text';
import { historyGit, runGit, splitRecords, startGit, tryGit, type Git } from '../git';
import { lineSplitter } from '../process/output';
import { parentsOf } from '../relative-path';
import type { Contents } from './refusal';

/** As of the snapshot's commit, with paths from the workspace root. It fetches nothing. */
export interface Repository {
  checkout(): Promise<Checkout>;
  /** `undefined` for a link, and for a file that a partial clone has not fetched. */
  read(path: string): Promise<Uint8Array | undefined>;
  /** The commit's lines that hold one of the texts as a whole word. `paths` are git's pathspecs. */
  search(texts: readonly string[], paths: readonly string[]): Promise<Found>;
  /** Such lines that recent commits added or removed, newest first. */
  searchPast(texts: readonly string[], paths: readonly string[]): Promise<Found>;
  /** Whether any commit had a file or folder whose path is this, or ends in it. */
  everHeld(path: string): Promise<boolean>;
}

export interface Checkout {
  /** The files that a sparse checkout leaves out. */
  readonly leftOut: readonly string[];
  readonly submodules: readonly string[];
  /** The submodules whose files are not all here, and so are unknown. */
  readonly unseen: readonly string[];
}

export interface Found {
  readonly lines: readonly { readonly path: string; readonly text: string }[];
  /** False when there may be more, as in a shallow or partial clone. */
  readonly isComplete: boolean;
}

/** Listing the lessons must not wait for the whole history of a large repository. */
const MOST_COMMITS = 1000;
const MOST_SEARCH_MS = 10_000;

/** These overrule the user's configuration, which could run programs or reshape the output. */
const PLAIN_DIFF = [
  ...['--patch', '--unified=0', '--root', '--relative', '--no-prefix', '--no-commit-id'],
  ...['--no-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules'],
];

/** The past does not change, so each text is searched for once in the same commits. */
const searched = new Map<string, Promise<Found>>();
const MOST_REMEMBERED = 2000;

export function openRepository({ site, listing }: Contents, commit: string): Repository {
  const user = historyGit(site.root, site.env);
  const git: Git = {
    ...user,
    flags: [...user.flags, '-c', 'protocol.allow=never', '-c', 'core.quotePath=false'],
  };

  /** "100644 blob <object>\tpath", for each file under the root. */
  let records: Promise<{ mode: string; path: string }[]> | undefined;
  const entries = (): NonNullable<typeof records> =>
    (records ??= runGit(git, ['ls-tree', '-r', '-z', commit]).then((output) =>
      splitRecords(output).map((record) => ({
        mode: record.slice(0, 6),
        path: record.slice(record.indexOf('\t') + 1),
      })),
    ));

  async function checkout(): Promise<Checkout> {
    const all = await entries();
    const absent = [...listing.absent];
    const isAbsent = (path: string): boolean =>
      absent.length > 0 &&
      [...parentsOf(site.prefix + path), site.prefix + path].some((one) => listing.absent.has(one));
    const lacksSome = (folder: string): boolean =>
      absent.some((path) => path.startsWith(`${site.prefix}${folder}/`));

    const submodules = all.filter(({ mode }) => mode === '160000').map(({ path }) => path);
    return {
      leftOut: all.flatMap(({ mode, path }) => (mode !== '160000' && isAbsent(path) ? path : [])),
      submodules,
      unseen: submodules.filter((path) => isAbsent(path) || lacksSome(path)),
    };
  }

  return {
    checkout,
    async read(path) {
      const entry = (await entries()).find((one) => one.path === path);
      if (!entry?.mode.startsWith('100')) return undefined;
      const { exitCode, stdout } = await tryGit(git, ['cat-file', 'blob', `${commit}:./${path}`]);
      return exitCode === 0 ? stdout : undefined;
    },
    async everHeld(path) {
      const anywhere = [`:(glob)**/${path}`, `:(glob)**/${path}/**`];
      const { stdout } = await tryGit(git, ['rev-list', '-1', commit, '--', ...anywhere]);
      return stdout.length > 0;
    },
    search: (texts, paths) => searchCommit(git, { commit, texts, paths }),
    async searchPast(texts, paths) {
      const past = await recentCommits(git, commit);
      const keyOf = (text: string): string =>
        JSON.stringify([site.root, commit, past.key, paths, text]);
      if (searched.size > MOST_REMEMBERED) searched.clear();

      const fresh = texts.filter((text) => !searched.has(keyOf(text)));
      if (fresh.length > 0) {
        const search = searchChanges(git, { commits: past.commits, texts: fresh, paths });
        for (const text of fresh) searched.set(keyOf(text), search);
      }
      const found = await Promise.all([
        ...new Set(texts.flatMap((t) => searched.get(keyOf(t)) ?? [])),
      ]);
      return {
        lines: found.flatMap(({ lines }) => lines),
        isComplete: past.isWhole && found.every(({ isComplete }) => isComplete),
      };
    },
  };
}

interface Search {
  readonly texts: readonly string[];
  readonly paths: readonly string[];
}

async function searchCommit(
  git: Git,
  { commit, texts, paths }: Search & { readonly commit: string },
): Promise<Found> {
  const lines: Found['lines'][number][] = [];
  const output = ['--no-color', '--no-line-number', '--no-column', '--no-full-name', '-z'];
  const matching = ['-I', '--fixed-strings', '--word-regexp', '--no-recurse-submodules', '-f', '-'];
  const args = ['grep', ...output, ...matching, commit, '--', ...paths];

  const isComplete = await eachLine(git, { args, input: texts.join('\n') }, (line) => {
    const [name = '', text = ''] = line.split('\0');
    lines.push({ path: name.slice(commit.length + 1), text });
  });
  return { lines, isComplete };
}

async function recentCommits(
  git: Git,
  commit: string,
): Promise<{ commits: string; key: string; isWhole: boolean }> {
  const [commits, shallow] = await Promise.all([
    runGit(git, ['rev-list', `--max-count=${MOST_COMMITS}`, commit, '--']),
    runGit(git, ['rev-parse', '--is-shallow-repository']),
  ]);
  const isWhole = shallow.trim() === 'false' && commits.trim().split('\n').length < MOST_COMMITS;
  return { commits, key: shortHash(commits), isWhole };
}

async function searchChanges(
  git: Git,
  { commits, texts, paths }: Search & { readonly commits: string },
): Promise<Found> {
  const any = texts.map(escapeRegExp).join('|');
  const wholeWord = new RegExp(`(?<!\\w)(?:${any})(?!\\w)`);
  const args = ['diff-tree', '--stdin', '-r', ...PLAIN_DIFF, `-G${any}`, '--', ...paths];

  const lines: Found['lines'][number][] = [];
  let path = '';
  let isInHunk = false;
  const isComplete = await eachLine(git, { args, input: commits }, (line) => {
    if (line.startsWith('diff --git ')) isInHunk = false;
    else if (line.startsWith('@@')) isInHunk = true;
    else if (!isInHunk) path = /^(?:---|\+\+\+) (?!\/dev\/null)([^\t]*)/.exec(line)?.[1] ?? path;
    else if (wholeWord.test(line)) lines.push({ path, text: line.slice(1) });
  });
  return { lines, isComplete };
}

/** Whether git got through it all. It reports an object that the clone lacks on standard error. */
async function eachLine(
  git: Git,
  { args, input }: { readonly args: readonly string[]; readonly input: string },
  onLine: (line: string) => void,
): Promise<boolean> {
  const child = startGit(git, args);
  const deadline = setTimeout(() => child.kill(), MOST_SEARCH_MS);
  const lines = lineSplitter(onLine);
  let stderr = '';
  child.stdout.on('data', (chunk: Buffer) => lines.write(chunk));
  child.stderr.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
  child.stdin.end(input);
  await once(child, 'close').finally(() => clearTimeout(deadline));
  return child.exitCode !== null && child.exitCode <= 1 && !/^(?:error|fatal):/m.test(stderr);
}
