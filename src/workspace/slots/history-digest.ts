/** Keeps from a slot's history what no candidate may read there: lessons, and a task's answer. */
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { remove, unlessUnreachable } from '../../base/disk';
import { withLock } from '../../base/lock';
import { isExportPath } from '../export-paths';
import { joinRecords, privateGit, runGit, tryGit, withWorkTree, type Git } from '../git';
import type { Repository } from '../site';
import type { Frozen } from '../snapshot/frozen';

interface Digest {
  /** These take the place of the view's files of the same name. */
  readonly files: ReadonlyMap<string, Uint8Array>;
  /** Git's replacement refs, which make each learned file read as empty. */
  readonly replacements: readonly { readonly object: string; readonly name: string }[];
  readonly objects: string;
}

interface DigestOptions {
  readonly repository: Repository;
  /** The view's git folder so far. */
  readonly files: ReadonlyMap<string, string | Uint8Array>;
  readonly tips: readonly string[];
  readonly hidesAnswers: boolean;
}

const LEARNED = /(^|\/)\.grpo\/[^/]+\//;
/** A record of `git log --raw -z`: two modes, two objects, a status and a path. */
const CHANGE = /:\d+ \d+ \w+ (\w+) [AMT]\0([^\0]+)\0/g;

export async function digestHistory(frozen: Frozen, options: DigestOptions): Promise<Digest> {
  const { site, listing } = frozen;
  const { repository, tips, hidesAnswers } = options;
  const objects = join(repository.commonFolder, 'objects');
  if (listing.leftOut.length === 0 && !hidesAnswers) {
    return { files: new Map(), replacements: [], objects };
  }

  // Git works in a copy of the view, since in the user's repository it would write.
  const { history, locks } = site.cache;
  mkdirSync(history, { recursive: true });
  const folder = mkdtempSync(join(history, 'draft-'));
  try {
    for (const name of ['refs', 'objects/info']) mkdirSync(join(folder, name), { recursive: true });
    writeFileSync(join(folder, 'objects/info/alternates'), `${objects}\n`);
    for (const [path, content] of options.files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    const git = privateGit(folder, site.env);
    const files = await indexWithout(git, listing.leftOut);

    return await withLock(join(locks, 'history'), async () => {
      if (hidesAnswers) {
        return { files, replacements: [], objects: await packOutline(git, { history, tips }) };
      }
      const empty = await emptyFile(git);
      const learned = await learnedFiles(git, { history, tips });
      return {
        files: new Map([...files, [empty.path, empty.content]]),
        replacements: learned
          .filter((object) => object !== empty.object)
          .map((object) => ({ object: empty.object, name: `refs/replace/${object}` })),
        objects,
      };
    });
  } finally {
    await remove(folder);
  }
}

/** Otherwise git would report these as deleted, and `git describe --dirty` would differ. */
async function indexWithout(git: Git, paths: readonly string[]): Promise<Map<string, Uint8Array>> {
  const index = join(git.cwd, 'index');
  const args = ['update-index', '--no-split-index', '--skip-worktree', '-z', '--stdin'];
  // It refuses a path with a conflict, and the tree is not clean then anyway.
  await tryGit(withWorkTree(git, { tree: git.cwd, index }), args, { input: joinRecords(paths) });
  const content = unlessUnreachable(() => readFileSync(index));
  return new Map(content && [['index', content]]);
}

async function emptyFile(git: Git): Promise<{ object: string; path: string; content: Buffer }> {
  const object = (await runGit(git, ['hash-object', '--stdin'])).trim();
  const path = `objects/${object.slice(0, 2)}/${object.slice(2)}`;
  return { object, path, content: deflateSync('blob 0\0') };
}

interface Walk {
  /** Where results are kept, so that each commit is walked once. */
  readonly history: string;
  readonly tips: readonly string[];
}

async function learnedFiles(git: Git, { history, tips }: Walk): Promise<string[]> {
  const list = join(history, 'learned');
  await onNewCommits(join(history, 'learned-tips'), tips, async (revisions) => {
    const options = ['--format=', '--raw', '-z', '--no-abbrev', '--no-renames', '-m', '--root'];
    const args = ['log', ...options, '--full-history', '--ignore-missing', '--stdin'];
    const { stdout } = await tryGit(git, args, { input: `${revisions}--\n*grpo*\n` });
    const found = [...stdout.toString().matchAll(CHANGE)].filter(
      ([, , path = '']) => LEARNED.test(path) || isExportPath(path),
    );
    appendFileSync(list, found.map(([, object]) => `${object}\n`).join(''));
  });
  return [...new Set(linesOf(list))];
}

/** A store of commits, tags and folders, with no file's content. */
async function packOutline(git: Git, { history, tips }: Walk): Promise<string> {
  const objects = join(history, 'outline');
  mkdirSync(join(objects, 'pack'), { recursive: true });
  await onNewCommits(join(objects, 'tips'), tips, async (revisions) => {
    const options = ['--objects', '--filter=blob:none', '--missing=allow-any', '--ignore-missing'];
    const input = await runGit(git, ['rev-list', ...options, '--stdin'], { input: revisions });
    await runGit(git, ['pack-objects', '--quiet', join(objects, 'pack', 'pack')], { input });
  });
  return objects;
}

async function onNewCommits(
  record: string,
  tips: readonly string[],
  walk: (revisions: string) => Promise<void>,
): Promise<void> {
  const seen = new Set(linesOf(record));
  const fresh = tips.filter((tip) => !seen.has(tip));
  if (fresh.length === 0) return;
  await walk(`${[...fresh, ...[...seen].map((tip) => `^${tip}`)].join('\n')}\n`);
  writeFileSync(record, tips.join('\n'));
}

function linesOf(file: string): string[] {
  return (unlessUnreachable(() => readFileSync(file, 'utf8')) ?? '').split('\n').filter(Boolean);
}
