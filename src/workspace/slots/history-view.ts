/**
 * A slot's `.git`: the user's commits, branches, tags and index, to be read. Its objects are
 * borrowed, and whatever a test writes lands in the slot's own folder.
 */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entriesOf, unlessUnreachable } from '../../base/disk';
import { shortHash } from '../../base/hash';
import { splitRecords, tryGit, userGit } from '../git';
import type { Mount } from '../process/confine';
import { withoutLogins } from '../process/environment';
import type { Repository, Site } from '../site';
import type { Frozen } from '../snapshot/frozen';
import { digestHistory } from './history-digest';

export interface HistoryView {
  /** Changes with the commit and the tags. */
  readonly key: string;
  /** By path in the git folder. */
  readonly files: ReadonlyMap<string, string | Uint8Array>;
  /** The folder of objects that it borrows. */
  readonly objects: string;
  /** Those that this one borrows from in turn. */
  readonly furtherObjects: readonly string[];
}

export interface HistoryOptions {
  /** The commit that the snapshot was taken on. */
  readonly commit: string | null;
  /** Shows commits, tags and file names, but no file's content, which would hold a task's answer. */
  readonly hidesAnswers?: boolean;
}

const SETTINGS = String.raw`^(remote\..*\.url|core\.(autocrlf|eol|filemode|ignorecase|symlinks))$`;
const MOUNT_POINT = 'borrowed-objects';

/** `undefined` where there is no commit yet. */
export async function viewHistory(
  frozen: Frozen,
  { commit, hidesAnswers = false }: HistoryOptions,
): Promise<HistoryView | undefined> {
  const { site } = frozen;
  const { repository } = site;
  if (!repository || !commit) return undefined;

  const [refs, settings] = await Promise.all([refsOf(site), settingsOf(site)]);
  const branch = refs.find(({ isCurrent, object }) => isCurrent && object === commit);
  const files = new Map<string, string | Uint8Array>([
    ...copiedFiles(repository),
    ['config', formatOf(commit) + settings],
    ['HEAD', branch ? `ref: ${branch.name}\n` : `${commit}\n`],
  ]);

  const tips = [...new Set([commit, ...refs.map(({ object }) => object)])];
  const digest = await digestHistory(frozen, { repository, files, tips, hidesAnswers });
  const lines = [...refs, ...digest.replacements].map(({ object, name }) => `${object} ${name}\n`);
  const tags = refs.filter(({ name }) => name.startsWith('refs/tags/'));
  return {
    key: shortHash(JSON.stringify([commit, branch?.name, tags, hidesAnswers])),
    files: new Map([...files, ...digest.files, ['packed-refs', lines.join('')]]),
    objects: digest.objects,
    furtherObjects: hidesAnswers ? [] : alternatesOf(digest.objects),
  };
}

/** Under bubblewrap the slot stands where the user's `.git` is, so the objects are shown inside it. */
export function historyMount(view: HistoryView, visibleTop: string): Mount {
  return { source: view.objects, target: join(visibleTop, '.git', MOUNT_POINT) };
}

export function writeHistoryView(
  view: HistoryView,
  { gitFolder, objects }: { readonly gitFolder: string; readonly objects: string },
): void {
  for (const name of ['refs', MOUNT_POINT]) mkdirSync(join(gitFolder, name), { recursive: true });
  for (const [path, content] of [
    ...view.files,
    ['objects/info/alternates', `${objects}\n`] as const,
  ]) {
    mkdirSync(dirname(join(gitFolder, path)), { recursive: true });
    writeFileSync(join(gitFolder, path), content);
  }
}

/** Not the stash, which may hold ignored files. */
async function refsOf({
  top,
  env,
}: Site): Promise<{ isCurrent: boolean; object: string; name: string }[]> {
  const format = '--format=%(objectname) %(refname) %(HEAD)';
  const args = ['for-each-ref', format, 'refs/heads', 'refs/tags', 'refs/remotes'];
  const { stdout } = await tryGit(userGit(top, env), args);
  const lines = stdout.toString().split('\n').filter(Boolean);
  return lines.map((line) => {
    const [object = '', name = '', mark] = line.split(' ');
    return { object, name, isCurrent: mark === '*' };
  });
}

async function settingsOf({ top, env }: Site): Promise<string> {
  const { stdout } = await tryGit(userGit(top, env), ['config', '-z', '--get-regexp', SETTINGS]);
  const entries = splitRecords(stdout.toString()).map((record) => {
    const [name = '', value = 'true'] = record.split('\n');
    const [section, ...rest] = name.split('.');
    const key = rest.pop();
    const heading = rest.length > 0 ? `${section} ${JSON.stringify(rest.join('.'))}` : section;
    return `[${heading}]\n  ${key} = ${JSON.stringify(withoutLogins(value))}\n`;
  });
  return entries.join('');
}

function formatOf(commit: string): string {
  const format = commit.length === 64 ? '[extensions]\n  objectformat = sha256\n' : '';
  return `[core]\n  repositoryformatversion = ${format ? 1 : 0}\n${format}[gc]\n  auto = 0\n`;
}

function copiedFiles({ gitFolder, commonFolder }: Repository): [string, Uint8Array][] {
  const indexes = entriesOf(gitFolder).filter(({ name }) =>
    /^(index|sharedindex\.\w+)$/.test(name),
  );
  const places = [
    ...indexes.map(({ name }) => [gitFolder, name] as const),
    ...['shallow', 'info/exclude'].map((name) => [commonFolder, name] as const),
  ];
  return places.flatMap(([folder, name]) => {
    const content = unlessUnreachable(() => readFileSync(join(folder, name)));
    return content ? [[name, content]] : [];
  });
}

function alternatesOf(objects: string): string[] {
  const list = unlessUnreachable(() => readFileSync(join(objects, 'info', 'alternates'), 'utf8'));
  return (list ?? '')
    .split('\n')
    .filter((line) => line.startsWith('/') && line.endsWith('/objects'));
}
