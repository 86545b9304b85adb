import assert from 'node:assert/strict';
import { join } from 'node:path';
import { findRoot } from '../../src/workspace/find-root';
import { temporaryFolder, writeFiles } from '../support/repository';

describe('finding the root from top/app/src', () => {
  const git = 'top/.git/HEAD';
  const cases: [string, string[], string][] = [
    ['the nearest .grpo', [git, 'top/.grpo/x', 'top/package.json', 'top/app/.grpo/x'], 'top/app'],
    ['no .grpo above the git top', [git, '.grpo/x', 'package.json'], 'top'],
    ['the git top with a manifest', [git, 'top/package.json', 'top/app/package.json'], 'top'],
    ['the nearest manifest', [git, 'top/app/go.mod'], 'top/app'],
    ['the top of a linked worktree', ['top/.git'], 'top'],
    ['a manifest outside any repository', ['top/Cargo.toml'], 'top'],
    ['the folder itself', [], 'top/app/src'],
  ];

  for (const [name, files, expected] of cases) {
    it(`takes ${name}`, async () => {
      const folder = temporaryFolder();
      writeFiles(folder, Object.fromEntries([...files, 'top/app/src/a'].map((path) => [path, ''])));
      assert.equal(await findRoot(join(folder, 'top/app/src')), join(folder, expected));
    });
  }
});
