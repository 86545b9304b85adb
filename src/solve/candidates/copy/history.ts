/** The `.git` of a copy. It holds no object that the candidate may not read. */
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runGit } from '../../../workspace/git';
import type { Frozen } from '../../../workspace/snapshot/frozen';
import { storeGit } from '../../../workspace/snapshot/object-store';

export interface History {
  /** Fills an empty git directory. Its last commit holds the copy's files. */
  writeTo(gitFolder: string, signal: AbortSignal): Promise<void>;
}

const AUTHOR = { name: 'GRPO Lessons', email: 'grpo@example.invalid' };
const SETTINGS = `[user]\n  name = ${AUTHOR.name}\n  email = ${AUTHOR.email}\n[commit]\n  gpgsign = false\n`;

export async function historyOf({ site, id }: Frozen): Promise<History> {
  const flags = ['-c', `user.name=${AUTHOR.name}`, '-c', `user.email=${AUTHOR.email}`];
  const git = { ...storeGit(site), flags };
  const head = (await runGit(git, ['commit-tree', '-m', 'The workspace', id])).trim();

  return {
    async writeTo(gitFolder, signal) {
      const packs = join(gitFolder, 'objects', 'pack');
      for (const folder of [packs, join(gitFolder, 'refs', 'heads')]) mkdirSync(folder);
      const args = ['pack-objects', '--quiet', '--revs', '--window=0', join(packs, 'pack')];
      await runGit(git, args, { input: `${head}\n`, signal });
      writeFileSync(join(gitFolder, 'refs', 'heads', 'main'), `${head}\n`);
      appendFileSync(join(gitFolder, 'config'), SETTINGS);
    },
  };
}
