import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { closeModels, developer } from '../../support/cli';

const RULES = '.cursor/rules/grpo-lessons.mdc';

describe('a committed export that is deleted', () => {
  afterEach(closeModels);

  async function team() {
    const user = await developer({
      'AGENTS.md': '# Ours\n',
      '.grpo/lessons/cents.md': 'Keep all money in whole cents.',
    });
    await user.grpo('export', '--to', 'agents-md,cursor', '--budget', '900');
    user.commit();
    return user;
  }

  it('fails a bare check, before and after the commit, and comes back as it was', async () => {
    const user = await team();
    const before = [user.read('AGENTS.md'), user.read(RULES)];
    rmSync(join(user.root, '.cursor'), { recursive: true });
    const { stdout, exitCode } = await user.grpo('export', '--check');
    assert.match(stdout, /Out of date: 1 file[^]*grpo export --remove --to cursor/);
    assert.equal(exitCode, 1);

    user.write({ 'AGENTS.md': '# Ours\n' });
    user.commit();
    user.commit();
    const { changes } = await user.json('export', '--check');
    assert.deepEqual(
      changes.map(({ path }) => path),
      ['AGENTS.md', RULES],
    );
    await user.grpo('export');
    assert.deepEqual([user.read('AGENTS.md'), user.read(RULES)], before);
  });

  it('stays away when it is removed on purpose, until it is named again', async () => {
    const user = await team();
    await user.grpo('export', '--remove', '--to', 'cursor');
    assert.equal(user.status(), ` D ${RULES}\n?? .grpo/stopped-exports/cursor\n`);
    assert.equal((await user.grpo('export', '--check')).exitCode, 0);
    user.commit();
    await user.grpo('export');
    assert.equal(user.status(), '');

    await user.grpo('export', '--to', 'cursor');
    assert.ok(!existsSync(join(user.root, '.grpo/stopped-exports')));
    assert.match(user.read(RULES), /whole cents/);
  });
});
