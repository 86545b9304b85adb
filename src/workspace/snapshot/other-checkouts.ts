/** A worktree or a clone of the project that lies inside it is another branch's code, not ours. */
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { inspect, unlessUnreachable } from '../../base/disk';
import { tryGit, userGit } from '../git';
import { isWithin, realPath } from '../process/paths';
import type { Site } from '../site';

/** It holds for one that git has lost track of too, as after the repository was moved. */
export function isWorktree({ top, repository }: Site, folder: string): boolean {
  const file = join(top, folder, '.git');
  if (!inspect(file)?.isFile()) return false;
  const text = unlessUnreachable(() => readFileSync(file, 'utf8')) ?? '';
  const target = /^gitdir: (.*[\\/]worktrees[\\/][^\\/]+?)\s*$/.exec(text)?.[1];
  if (!target) return false;

  const gitFolder = realPath(resolve(top, folder, target));
  return !gitFolder || (repository !== undefined && isWithin(gitFolder, repository.commonFolder));
}

export async function isClone({ top, env, repository }: Site, folder: string): Promise<boolean> {
  if (!repository) return false;
  const firstCommits = async (at: string): Promise<string[]> => {
    const { stdout } = await tryGit(userGit(at, env), ['rev-list', '--max-parents=0', 'HEAD']);
    return stdout.toString().split('\n').filter(Boolean);
  };
  const [ours, theirs] = await Promise.all([firstCommits(top), firstCommits(join(top, folder))]);
  return theirs.some((commit) => ours.includes(commit));
}
