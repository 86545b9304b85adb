import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { LineEnding } from '../../base/text/line-endings';
import { runGit, splitRecords, userGit, withWorkTree, type Git } from '../git';
import { parentsOf } from '../relative-path';
import type { Site } from '../site';
import { createGitDirectory } from './object-store';
import type { Contents } from './refusal';

export async function lineEndingFor(
  contents: Contents,
  path: string,
): Promise<LineEnding | undefined> {
  const [text, eol] = await attributesOf(contents, path, ['text', 'eol']);
  if (text === 'unset') return undefined;
  if (eol === 'crlf') return '\r\n';
  return eol === 'lf' ? '\n' : undefined;
}

export async function isMarkedGenerated(contents: Contents, path: string): Promise<boolean> {
  const [value] = await attributesOf(contents, path, ['linguist-generated']);
  return value === 'set' || value === 'true';
}

/** Asks the innermost repository that this path from the root would belong to. */
async function attributesOf(
  { site, listing }: Contents,
  path: string,
  names: readonly string[],
): Promise<string[]> {
  const full = site.prefix + path;
  const owner = parentsOf(full).findLast((folder) => listing.repositories.includes(folder));
  const git =
    owner || site.repository ? userGit(join(site.top, owner ?? ''), site.env) : plainGit(site);

  const args = ['check-attr', '-z', ...names, '--', owner ? full.slice(owner.length + 1) : full];
  // Each attribute is three records: the path, its name and its value.
  return splitRecords(await runGit(git, args)).filter((_, index) => index % 3 === 2);
}

/** For a folder that is no repository. The store's own git directory overrides every attribute. */
function plainGit(site: Site): Git {
  const folder = join(site.cache.git, 'plain');
  createGitDirectory(folder);
  rmSync(join(folder, 'info', 'attributes'), { force: true });

  const git = userGit(site.top, site.env);
  const borrowed = { ...git, env: { ...git.env, GIT_DIR: folder } };
  return withWorkTree(borrowed, { tree: site.top, index: join(folder, 'no-index') });
}
