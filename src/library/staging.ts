import { resolve } from 'node:path';
import { Fault } from '../base/fault';
import { LOCAL } from '../base/store/local-folder';
import { listSome } from '../base/text/text';
import { joinRecords, tryGit, userGit } from '../workspace/git';

/** What the next commit would hold, once `.grpo/` is staged. Paths are from the repository's top. */
export interface Staging {
  readonly staged: readonly string[];
  /** Outside `.grpo/`. They were staged before. */
  readonly others: readonly string[];
  /** The first rule that keeps part of the library out of git. */
  readonly ignoredBy: IgnoreRule | null;
}

export interface IgnoreRule {
  readonly pattern: string;
  /** The file that holds it, as git names it. */
  readonly source: string;
  /** The same, as an absolute path. */
  readonly file: string;
  readonly line: number;
  /** What it keeps out, from the workspace's root. */
  readonly files: readonly string[];
}

const LIBRARY = ['.grpo', `:(exclude)${LOCAL}`];
/** An editor's swap file may be ignored without any loss to the team. */
const OUR_FILES = ['.grpo/*.md', '.grpo/*.json', '.grpo/*.jsonl', `:(exclude)${LOCAL}`];
const MARKERS = ['--all-match', '-E', '-e', '^<{7} ', '-e', '^>{7} '];

/** Staging a file tells git that its conflict is resolved. */
export async function refuseConflicts(root: string): Promise<void> {
  const entries = await git(root, ['ls-files', '-z', '--unmerged', '--', ...LIBRARY]);
  const unmerged = entries.map((entry) => entry.slice(entry.indexOf('\t') + 1));
  const search = ['grep', '-z', '-l', '--no-color', '--no-full-name', '--untracked', ...MARKERS];
  const marked = await git(root, [...search, '--', ...LIBRARY]);

  const files = [...new Set([...unmerged, ...marked])];
  if (files.length === 0) return;
  throw new Fault(
    'conflict',
    `Nothing was staged, because of unresolved conflicts in ${listSome(files, 10)}.`,
    'Resolve and stage each in Source Control, then try again.',
  );
}

export async function stageLibrary(root: string): Promise<Staging> {
  const listing = ['ls-files', '-z', '--modified', '--others', '--exclude-standard'];
  const changed = await git(root, [...listing, '--', ...LIBRARY]);
  // Unlike `git add`, this takes a tracked file whose folder is ignored.
  await git(root, ['update-index', '--add', '--remove', '-z', '--stdin'], changed);

  const staged = ['-c', 'diff.relative=false', 'diff', '--cached', '--name-only', '-z', '--'];
  return {
    staged: await git(root, [...staged, '.grpo']),
    others: await git(root, [...staged, ':/', ':(exclude).grpo']),
    ignoredBy: await ignoreRule(root),
  };
}

async function ignoreRule(root: string): Promise<IgnoreRule | null> {
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard'];
  const files = await git(root, [...listing, '--', ...OUR_FILES]);
  if (files.length === 0) return null;

  const matches = await git(root, ['check-ignore', '-z', '--verbose', '--stdin'], files);
  const [source = '', line = '', pattern = ''] = matches;
  const [toTop = ''] = await git(root, ['rev-parse', '--show-cdup']);
  // Each match is four fields: the rule's file, line and pattern, and the ignored file.
  const ofThisRule = files.filter((_, at) => matches[4 * at + 2] === pattern);
  const file = resolve(root, toTop.trim(), source);
  return { pattern, source, file, line: Number(line), files: ofThisRule };
}

/** The fields of the output. A search that finds nothing exits with 1. */
async function git(
  root: string,
  args: readonly string[],
  paths: readonly string[] = [],
): Promise<string[]> {
  const input = joinRecords(paths);
  const { exitCode, stdout, stderr } = await tryGit(userGit(root, process.env), args, { input });
  if (exitCode === 0 || exitCode === 1) return stdout.toString().split('\0').filter(Boolean);
  throw new Fault(
    'workspace',
    `Git could not stage .grpo/:\n${stderr.trim()}`,
    'Put right what it reports, and try again.',
  );
}
