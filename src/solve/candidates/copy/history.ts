/** The `.git` of a copy. It holds no object that the candidate may not read. */
import { appendFileSync, constants, cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from '../../../base/disk';
import { exclusionOf } from '../../../code/exclusions';
import type { Shown } from '../../../models/agent';
import { isRuleFile } from '../../../workspace/export-paths';
import { runGit, type Git } from '../../../workspace/git';
import { AUTHOR, AUTHOR_SETTINGS } from '../../../workspace/process/git-author';
import { fromRoot } from '../../../workspace/relative-path';
import type { Frozen } from '../../../workspace/snapshot/frozen';
import { storeGit } from '../../../workspace/snapshot/object-store';
import { pastOf, type Filter, type Past } from './past';
import { masked } from './secrets';
import { withoutLessons } from './showing';

export interface History {
  /** Fills an empty git directory. Its last commit holds the copy's files. */
  writeTo(gitFolder: string, signal: AbortSignal): Promise<void>;
}

interface Showing {
  readonly shown: Shown;
  readonly isOmitted: (path: string) => boolean;
}

const SETTINGS = `${AUTHOR_SETTINGS}[commit]\n  gpgsign = false\n`;

export async function historyOf(frozen: Frozen, showing: Showing): Promise<History> {
  const { base, commit } = showing.shown.snapshot;
  // A practice task is made by breaking today's code, so the past holds its answer.
  const hasPast = base === undefined && commit !== null;
  const past = hasPast ? await pastOf(frozen.site, commit, filterOf(frozen, showing)) : undefined;

  const store = storeGit(frozen.site);
  const borrowed = past && {
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(past.folder, 'objects')),
  };
  const flags = ['-c', `user.name=${AUTHOR.name}`, '-c', `user.email=${AUTHOR.email}`];
  const git = { ...store, flags, env: { ...store.env, ...borrowed } };
  const head = await commitOf(git, frozen.id, past);

  return {
    async writeTo(gitFolder, signal) {
      const packs = join(gitFolder, 'objects', 'pack');
      for (const folder of [packs, join(gitFolder, 'refs', 'heads')]) mkdirSync(folder);
      if (past) {
        const copying = { recursive: true, mode: constants.COPYFILE_FICLONE };
        cpSync(join(past.folder, 'objects', 'pack'), packs, copying);
      }
      if (head !== past?.tip) {
        const args = ['pack-objects', '--quiet', '--revs', '--window=0', join(packs, 'pack')];
        await runGit(git, args, { input: past ? `${head}\n^${past.tip}\n` : `${head}\n`, signal });
      }
      writeFileSync(join(gitFolder, 'refs', 'heads', 'main'), `${head}\n`);
      appendFileSync(join(gitFolder, 'config'), SETTINGS);
    },
  };
}

/** With the files in a commit, `git status` starts clean and `git diff` shows the candidate's work. */
async function commitOf(git: Git, tree: string, past: Past | undefined): Promise<string> {
  const ask = async (...args: string[]): Promise<string> => (await runGit(git, args)).trim();
  if (!past) return ask('commit-tree', '-m', 'The workspace', tree);
  if ((await ask('rev-parse', `${past.tip}^{tree}`)) === tree) return past.tip;
  return ask('commit-tree', '-p', past.tip, '-m', 'The workspace, with uncommitted work', tree);
}

function filterOf({ site, tree }: Frozen, { shown, isOmitted }: Showing): Filter {
  const { withheldFrom } = shown;
  const lessonFree = withoutLessons(shown.snapshot);

  /** A withheld rule may once have had other words, or stood in another file. */
  const mayTellRule = (path: string): boolean =>
    withheldFrom.length > 0 &&
    (isRuleFile(path) || withheldFrom.includes(fromRoot(site.prefix, path)));
  /** Such as settings that were committed once, and are ignored now. */
  const isKeptFromCopy = (path: string): boolean =>
    !tree.has(path) && inspect(join(site.top, path))?.isFile() === true;

  return {
    hides: (path) =>
      exclusionOf(path) === 'missing' ||
      isOmitted(path) ||
      mayTellRule(path) ||
      isKeptFromCopy(path),
    show: (path, bytes) => masked(path, lessonFree.original(path, bytes)),
  };
}
