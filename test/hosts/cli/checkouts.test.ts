import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { temporaryFolder } from '../../support/repository';
import { block } from '../../support/scripted-model';
import { files, RIGHT, source, target, test } from './calculator';

const ONE = ['--candidates', '1', '--repairs', '0', '--no-learn'];
const WORKTREE = '.claude/worktrees/agent-1';

describe('another checkout of the project', () => {
  afterEach(closeModels);

  it('gives no target, file or rule, and is never written to', async () => {
    const user = await developer({ ...files, 'AGENTS.md': '- Keep every public function pure.\n' });
    for (const path of [WORKTREE, 'trees/lost']) user.git('worktree', 'add', '--quiet', path);
    rmSync(join(user.root, '.git/worktrees/lost'), { recursive: true });
    user.git('clone', '--quiet', '.', 'clone');
    const intrusion = block(`${WORKTREE}/src/new.js`, '', 'exports.added = true;');
    user.recast({ candidates: [[RIGHT + intrusion, RIGHT]] });

    const run = await user.solve(...ONE, '--apply', '--test-command', 'node --test');
    assert.deepEqual([run.verdict, run.plan.targets], ['solved', [target]]);
    assert.doesNotMatch(user.attempts()[0].text, /agent-1|trees\/lost|clone\//);
    assert.match(user.attempts()[1].text, /another checkout/);
    assert.deepEqual(run.applied.paths, [source]);
    assert.deepEqual((await user.json('import', '--dry-run')).files, ['AGENTS.md']);
  });

  it('takes turns with this one at running tests', async () => {
    const log = join(temporaryFolder(), 'log');
    const slow = `require('node:test').it('uses the database', async () => {
  const note = (text) => require('node:fs').appendFileSync(${JSON.stringify(log)}, text);
  note('(');
  await require('node:timers/promises').setTimeout(1500);
  note(')');
});`;
    const user = await developer({ ...files, [test]: slow });
    user.git('worktree', 'add', '--quiet', WORKTREE);

    const roots = [user.root, join(user.root, WORKTREE)];
    await Promise.all(roots.map((cwd) => user.start(['doctor', '--no-confine'], { cwd })));
    assert.equal(readFileSync(log, 'utf8'), '()()');
  });
});
