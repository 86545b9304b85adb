/** Reads past commits with `git log` and `git show`, which change nothing and fetch nothing. */
import { Fault } from '../base/fault';
import { historyGit, tryGit, type Git } from './git';

/** The repository's past. It is only ever read. */
export interface History {
  /** Newest first, without merges or commits that change more than the limits allow. */
  smallCommits(limits: CommitLimits, signal: AbortSignal): AsyncIterable<PastCommit>;
  /** The same commits, with only the names of their files. */
  changedFiles(limits: CommitLimits, signal: AbortSignal): Promise<ChangedFiles[]>;
  /** By its hash, or the start of it. `undefined` if this clone lacks it, or it is very large. */
  commit(id: string, signal: AbortSignal): Promise<PastCommit | undefined>;
  /** The commit and all that lead to it. Empty if this clone lacks it. */
  ancestors(commit: string, signal: AbortSignal): Promise<Set<string>>;
  /** `undefined` if the commit has no such file. */
  fileAt(commit: string, path: string): Promise<Uint8Array | undefined>;
}

export interface CommitLimits {
  /** How many commits to look back over. */
  readonly depth: number;
  readonly maxFiles: number;
  /** Added and removed together. */
  readonly maxLines: number;
}

export interface ChangedFiles {
  readonly id: string;
  readonly paths: readonly string[];
}

export interface PastCommit {
  readonly id: string;
  readonly at: Date;
  /** When it was first written. A cherry-pick keeps this. */
  readonly authoredAt: Date;
  readonly message: string;
  readonly files: readonly { readonly path: string; readonly diff: string }[];
}

/** A few changed lines of a minified file are no small commit. */
const MAX_DIFF_CHARACTERS = 50_000;

/** These overrule the user's configuration, which could run programs or reshape the output. */
const PLAIN_OUTPUT = [
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--no-show-signature',
  '--no-notes',
  '--no-renames',
  '--ignore-submodules',
  '--relative',
  '--encoding=UTF-8',
];
const PATCH = ['--patch', '--unified=3', '--src-prefix=a/', '--dst-prefix=b/'];

/** Paths are relative to the root, which may be a folder inside the repository. */
export function openHistory({ root }: { root: string }): History {
  const offline = (): Git => historyGit(root, process.env);

  async function git(args: readonly string[], signal: AbortSignal): Promise<string> {
    const { exitCode, stdout, stderr } = await tryGit(offline(), args, { signal });
    if (exitCode === 0) return stdout.toString();

    const cause = /^fatal: (.*)/m.exec(stderr)?.[1] ?? (stderr.trim() || 'git was stopped');
    const fix = 'Run this in a git repository that has its history.';
    throw new Fault('workspace', `Past commits cannot be read (${cause}).`, fix);
  }

  async function readCommit(
    { id, paths }: ChangedFiles,
    signal: AbortSignal,
  ): Promise<PastCommit | undefined> {
    const show = ['show', ...PLAIN_OUTPUT, ...PATCH, '--format=%cI%x00%aI%x00%B%x00', id, '--'];
    const shown = await git(show, signal);
    const [committed = '', authored = '', message = '', patch = ''] = shown.split('\0');
    const sections = patch.split(/(?<=\n)diff --git /).slice(1);
    if (patch.length > MAX_DIFF_CHARACTERS || sections.length !== paths.length) return undefined;

    const files = paths
      .map((path, at) => ({ path, diff: /^--- [^]*/m.exec(sections[at] ?? '')?.[0] ?? '' }))
      .filter(({ diff }) => diff !== '');
    const at = new Date(committed);
    if (Number.isNaN(at.getTime())) return undefined;
    return { id, at, authoredAt: new Date(authored), message: message.trim(), files };
  }

  async function changedFiles(limits: CommitLimits, signal: AbortSignal): Promise<ChangedFiles[]> {
    const range = [`--max-count=${limits.depth}`, '--min-parents=1', '--max-parents=1'];
    const log = ['log', ...PLAIN_OUTPUT, ...range, '--numstat', '-z', '--format=%H'];
    // A repository with no commit yet has an empty past.
    const output = await git([...log, '--ignore-missing', 'HEAD', '--', '.'], signal);
    return summariesOf(output).filter((one) => isSmall(one, limits));
  }

  return {
    changedFiles,

    async *smallCommits(limits, signal) {
      for (const summary of await changedFiles(limits, signal)) {
        const commit = await readCommit(summary, signal);
        if (commit) yield commit;
      }
    },

    async commit(id, signal) {
      if (!/^[0-9a-f]{7,64}$/.test(id)) return undefined;
      const log = ['log', ...PLAIN_OUTPUT, '--no-walk', '--numstat', '-z', '--format=%H'];
      const [summary] = summariesOf(await git([...log, '--ignore-missing', id, '--'], signal));
      return summary && readCommit(summary, signal);
    },

    async ancestors(commit, signal) {
      const listed = await git(['rev-list', '--ignore-missing', commit, '--'], signal);
      return new Set(listed.split('\n').filter(Boolean));
    },

    async fileAt(commit, path) {
      const args = ['cat-file', 'blob', `${commit}:./${path}`];
      const { exitCode, stdout } = await tryGit(offline(), args);
      return exitCode === 0 ? stdout : undefined;
    },
  };
}

interface Summary {
  readonly id: string;
  readonly paths: string[];
  lines: number;
}

function summariesOf(log: string): Summary[] {
  const summaries: Summary[] = [];

  for (const field of log.split('\0').map((one) => one.trimStart())) {
    const [, added, removed, path] = /^(\d+|-)\t(\d+|-)\t([^]+)$/.exec(field) ?? [];
    const current = summaries.at(-1);
    if (path && current) {
      current.paths.push(path);
      current.lines += added === '-' ? Infinity : Number(added) + Number(removed);
    } else if (/^[0-9a-f]{40,64}$/.test(field)) {
      summaries.push({ id: field, paths: [], lines: 0 });
    }
  }
  return summaries;
}

function isSmall({ paths, lines }: Summary, limits: CommitLimits): boolean {
  return lines > 0 && lines <= limits.maxLines && paths.length <= limits.maxFiles;
}
