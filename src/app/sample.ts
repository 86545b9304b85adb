import { cp, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tryGit, userGit } from '../workspace/git';

const COMMIT_SETTINGS = ['user.name=GRPO Lessons', 'user.email=', 'commit.gpgsign=false'];

/** Copies the sample project into a new repository with one commit, and returns its folder. */
export async function copySample(from: string, env: NodeJS.ProcessEnv): Promise<string> {
  const root = await mkdtemp(join(tmpdir(), 'grpo-sample-'));
  await cp(from, root, { recursive: true });

  // The sample works without a repository too, so a git that refuses is no reason to stop.
  const git = userGit(root, env);
  const settings = COMMIT_SETTINGS.flatMap((setting) => ['-c', setting]);
  const commit = ['commit', '--quiet', '--no-verify', '--message=Add the sample shop'];
  await tryGit(git, ['init', '--quiet', '--template=']);
  await tryGit(git, ['add', '--all']);
  await tryGit(git, [...settings, ...commit]);
  return root;
}
