import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { closeModels, developer } from '../../support/cli';
import { fingerprint } from '../../support/fingerprint';
import { block } from '../../support/scripted-model';
import { files, RIGHT, source, WRONG } from './calculator';

const HOOKS = ['post-checkout', 'post-index-change', 'reference-transaction', 'pre-commit'];

/** A repository in the middle of someone's day. */
async function busyDeveloper() {
  const user = await developer({ ...files, 'staged.txt': 'old\n', 'stashed.txt': 'old\n' });
  user.write({ 'stashed.txt': 'stashed\n' });
  user.git('stash');
  user.write({ 'staged.txt': 'staged\n' });
  user.git('add', 'staged.txt');
  user.write({
    'staged.txt': 'edited since\n',
    'untracked é.txt': 'new\n',
    'node_modules/dependency/index.js': 'module.exports = 1;\n',
  });
  for (const hook of HOOKS) {
    user.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch "${user.root}/${hook}-ran"\n` });
    chmodSync(join(user.root, '.git/hooks', hook), 0o755);
  }
  return user;
}

const atLoad = (code) => block(source, 'function add(a, b) {', `${code}\nfunction add(a, b) {`);

/** Writes all over its working folder, as a careless patch may. */
const CARELESS = atLoad(`const fs = require('node:fs');
fs.rmSync('node_modules/dependency', { recursive: true, force: true });
fs.writeFileSync('staged.txt', 'overwritten');`);

/** Starts a process in a session of its own, and never returns. */
const hanging = (mark) =>
  atLoad(`require('node:child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)', '${mark}'], { detached: true });
for (;;);`);

/** Our own processes: those that carry the mark, or a path of this developer's. */
function processesOf(...marks) {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' }).split('\n');
  return lines.filter((line) => marks.some((mark) => line.includes(mark)));
}

async function until(condition) {
  for (let waited = 0; !condition() && waited < 60_000; waited += 50) await sleep(50);
}

for (const confinement of [[], ['--no-confine']]) {
  describe(`the user's repository, ${confinement.length > 0 ? 'unconfined' : 'confined'}`, () => {
    afterEach(closeModels);
    const solve = ['solve', 'Make add add.', '--candidates', '2', '--repairs', '0', ...confinement];

    it('is unchanged after a failure and after a success', async () => {
      const user = await busyDeveloper();
      const before = fingerprint(user.root);

      user.recast({ candidates: [CARELESS, WRONG] });
      const failed = await user.grpo(...solve);
      user.recast({ candidates: [CARELESS, RIGHT] });
      const solved = await user.grpo(...solve);

      assert.deepEqual([failed.exitCode, solved.exitCode], [1, 0]);
      assert.equal(solved.stderr.includes('UNCONFINED'), confinement.length > 0);
      assert.deepEqual(fingerprint(user.root), before);
      assert.deepEqual(processesOf(user.root, user.environment.GRPO_CACHE_DIR), []);
    });

    for (const signal of ['SIGINT', 'SIGKILL']) {
      it(`is unchanged, with no process left, after ${signal} during a test`, async () => {
        const user = await busyDeveloper();
        const before = fingerprint(user.root);
        const mark = randomUUID();

        user.recast({ candidates: [hanging(mark)] });
        const running = user.grpo(...solve);
        await until(() => processesOf(mark).length > 0);
        assert.equal(processesOf(mark).length, 1);
        running.kill(signal);
        assert.equal((await running).exitCode, signal === 'SIGINT' ? 130 : undefined);

        const left = () => processesOf(mark, user.root, user.environment.GRPO_CACHE_DIR);
        await until(() => left().length === 0);
        assert.deepEqual(left(), []);
        assert.deepEqual(fingerprint(user.root), before);

        user.recast({ candidates: [RIGHT] });
        assert.equal((await user.grpo(...solve)).exitCode, 0);
      });
    }
  });
}
