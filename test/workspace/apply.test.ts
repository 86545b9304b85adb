import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from '../support/fingerprint';
import { makeRepository, temporaryFolder } from '../support/repository';
import { change, inOtherProcess, open } from './fixture';

const LINES = 'one\r\ntwo\r\nthree\r\nfour\r\nfive\r\n';
const EDIT = change('edit.sh', LINES, LINES.replace('one', 'ONE'));
const PATCH = [EDIT, change('gone.sh', 'old', null), change('new/deep/file', null, 'new')];
const PATHS = PATCH.map(({ path }) => path);

function setUp() {
  const repository = makeRepository({ 'edit.sh': LINES, 'gone.sh': 'old' });
  chmodSync(join(repository.root, 'edit.sh'), 0o775);
  chmodSync(join(repository.root, 'gone.sh'), 0o700);
  const look = () => fingerprint(repository.root, { times: false });
  return { ...repository, workspace: open(repository.root), look };
}

describe('apply and undo', () => {
  it('write a patch and take it back, with modes, line endings and folders', async () => {
    const { root, workspace, read, look } = setUp();
    const before = look();
    const applied = { run: 'r1', candidate: 2, paths: PATHS, merged: [] };

    assert.deepEqual(await workspace.apply(PATCH, { run: 'r1', candidate: 2 }), applied);
    assert.deepEqual([read('edit.sh'), read('new/deep/file')], [String(EDIT.after), 'new']);
    assert.equal(statSync(join(root, 'edit.sh')).mode & 0o777, 0o775);
    assert.ok(!existsSync(join(root, 'gone.sh')));

    const reloaded = open(root);
    assert.deepEqual(await reloaded.lastApplied(), applied);
    assert.deepEqual(await reloaded.undo(), applied);
    assert.deepEqual(look(), before);
    assert.equal(await reloaded.lastApplied(), undefined);
  });

  it("keep their journal out of git's sight, and write none to answer a question", async () => {
    const { root, workspace, status } = setUp();
    assert.equal(await workspace.lastApplied(), undefined);
    await assert.rejects(workspace.undo(), /nothing to undo/);
    await assert.rejects(workspace.apply([], { run: 'r' }), /changed no file/);
    assert.ok(!existsSync(join(root, '.grpo')));

    await workspace.apply(PATCH, { run: 'r' });
    assert.doesNotMatch(status(), /grpo/);
  });

  it("merge with the user's edits, and undo back to those", async () => {
    for (const edited of [LINES.replace('five', 'FIVE'), LINES.replaceAll('\r', '')]) {
      const { workspace, write, read } = setUp();
      write({ 'edit.sh': edited });

      assert.deepEqual((await workspace.apply(PATCH, { run: 'r' })).merged, ['edit.sh']);
      assert.equal(read('edit.sh'), edited.replace('one', 'ONE'));
      await assert.rejects(workspace.apply(PATCH, { run: 'r' }), /already applied/);
      await workspace.undo();
      assert.equal(read('edit.sh'), edited);
    }
  });

  const conflicts: Record<string, (repository: ReturnType<typeof setUp>) => void> = {
    'changed the same line': ({ write }) => write({ 'edit.sh': LINES.replace('one', 'uno') }),
    'deleted a file that it edits': ({ root }) => rmSync(join(root, 'edit.sh')),
    'edited a file that it deletes': ({ write }) => write({ 'gone.sh': 'needed' }),
    'created a file that it creates': ({ write }) => write({ 'new/deep/file': 'mine' }),
    'put a file in the way': ({ write }) => write({ new: '' }),
    'put a link in the way': ({ root }) => symlinkSync(temporaryFolder(), join(root, 'new')),
    'made a file a link': ({ root, write }) => {
      write({ real: LINES });
      rmSync(join(root, 'edit.sh'));
      symlinkSync('real', join(root, 'edit.sh'));
    },
  };
  for (const [what, interfere] of Object.entries(conflicts)) {
    it(`write nothing when the user ${what}`, async () => {
      const repository = setUp();
      interfere(repository);
      const before = fingerprint(repository.root);
      await assert.rejects(repository.workspace.apply(PATCH, { run: 'r' }), { kind: 'conflict' });
      assert.deepEqual(fingerprint(repository.root), before);
      assert.equal(await repository.workspace.lastApplied(), undefined);
    });
  }

  it('refuse a path outside the workspace', async () => {
    const { workspace } = setUp();
    for (const path of ['../x', '/x', '.git/hooks/pre-commit', '.grpo/config.json']) {
      await assert.rejects(
        workspace.apply([change(path, null, '')], { run: 'r' }),
        /cannot be written/,
      );
    }
  });

  it('take back the first files when a later one cannot be written', async () => {
    const { workspace, look } = setUp();
    const before = look();
    const impossible = [...PATCH, change('new/deep/file/below', null, '')];
    await assert.rejects(workspace.apply(impossible, { run: 'r' }), { name: 'Fault' });
    assert.deepEqual(look(), before);
  });

  it('apply once when asked twice at a time', async () => {
    const { root, workspace } = setUp();
    const both = [workspace, open(root)].map((one) => one.apply(PATCH, { run: 'r' }));
    const outcomes = (await Promise.allSettled(both)).map(({ status }) => status);
    assert.deepEqual(outcomes.sort(), ['fulfilled', 'rejected']);
  });

  it("undo in order, and leave the user's files and folders", async () => {
    const { root, workspace, write, read } = setUp();
    await workspace.apply(PATCH, { run: 'first' });
    await workspace.apply([change('new/deep/file', 'new', 'newer')], { run: 'second' });
    write({ 'new/mine': 'mine' });

    assert.equal((await workspace.undo()).run, 'second');
    assert.equal(read('new/deep/file'), 'new');
    assert.equal((await workspace.undo()).run, 'first');
    assert.deepEqual(readdirSync(join(root, 'new')), ['mine']);
  });

  it('count a change as applied only until it is reverted by hand', async () => {
    const { workspace, git } = setUp();
    await workspace.apply([EDIT], { run: 'r' });
    git('stash');
    assert.equal(await workspace.lastApplied(), undefined);
    git('stash', 'pop');
    assert.equal((await workspace.lastApplied())?.run, 'r');
  });

  it('undo nothing once a written file has changed', async () => {
    const { workspace, write, look } = setUp();
    await workspace.apply(PATCH, { run: 'r' });
    write({ 'new/deep/file': 'improved' });
    const before = look();

    await assert.rejects(workspace.undo(), {
      kind: 'conflict',
      message: /new\/deep\/file changed/,
    });
    assert.deepEqual(look(), before);
    assert.equal((await workspace.lastApplied())?.run, 'r');
  });

  it('recover from a kill at any step', async () => {
    const { root, workspace, look } = setUp();
    const before = look();
    const copies = temporaryFolder('copies');

    // A kill leaves the disk as it is at that moment, so the other process copies it before each
    // change. Its last act is to die for real, in the middle of a second apply.
    const other = inOtherProcess(
      workspace.options,
      `const { default: fs } = await import('node:fs');
       const patch = ${JSON.stringify(PATCH)}.map(({ path, before, after }) =>
         ({ path, before: before && Buffer.from(before), after: after && Buffer.from(after) }));
       let step = 0, fatal;
       for (const name of ['rename', 'rm', 'rmdir']) {
         const real = fs.promises[name];
         fs.promises[name] = (path, ...rest) => {
           if (path === fatal) process.kill(process.pid, 'SIGKILL');
           if (!fatal) fs.cpSync('${root}', '${copies}/' + step++, { recursive: true });
           return real(path, ...rest);
         };
       }
       (await import('node:module')).syncBuiltinESMExports();
       await workspace.apply(patch, { run: 'r' });
       await workspace.undo();
       fatal = '${root}/gone.sh';
       await workspace.apply(patch, { run: 'r' });`,
    );
    assert.deepEqual(await once(other, 'exit'), [null, 'SIGKILL']);

    assert.notDeepEqual(look(), before);
    assert.deepEqual((await workspace.snapshot({})).files, ['edit.sh', 'gone.sh']);
    assert.deepEqual(look(), before);

    const outcomes = new Set();
    for (const step of readdirSync(copies)) {
      const copy = open(join(copies, step));
      const applied = await copy.lastApplied();
      outcomes.add(applied?.run);
      if (applied) {
        await assert.rejects(copy.apply(PATCH, { run: 'r' }), /already applied/);
        await copy.undo();
      }
      assert.deepEqual(fingerprint(join(copies, step), { times: false }), before, `step ${step}`);
    }
    assert.deepEqual(outcomes, new Set(['r', undefined]));
  });
});
