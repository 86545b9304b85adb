import assert from 'node:assert/strict';
import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { locateSite } from '../../src/workspace/site';
import { keepLatest } from '../../src/workspace/snapshot/kept-snapshots';
import { fingerprint } from '../support/fingerprint';
import { git, makeRepository, temporaryFolder } from '../support/repository';
import { NEVER, open, SLOT_OPTIONS } from './fixture';

/** The working tree against a revision, as [path, before, after]. */
async function changeSince(root, revision = 'HEAD') {
  const workspace = open(root);
  const working = await workspace.snapshot({});
  const { snapshot: base, kept } = await workspace.rewind(working, { revision });
  const patch = await working.changesSince(base.id);
  await Promise.all([working.close(), base.close()]);
  const text = (bytes) => bytes && `${Buffer.from(bytes)}`;
  const changes = patch.map(({ path, before, after }) => [path, text(before), text(after)]);
  return { changes, kept, patch, slots: () => workspace.openSlots(base, SLOT_OPTIONS) };
}

describe('a snapshot rewound to a revision', () => {
  it('takes back commits, edits, deletions and new files, and touches nothing', async () => {
    const odd = 'é "quoted"\nname';
    const repository = makeRepository({ a: '1', gone: 'g', swap: 'file', [odd]: '1', same: 's' });
    repository.write({ a: '2' });
    repository.commit();
    for (const path of ['gone', 'swap']) rmSync(join(repository.root, path));
    repository.write({ 'swap/inner': 'i', [odd]: '2', 'run.sh': 'echo ran' });
    chmodSync(join(repository.root, 'run.sh'), 0o755);

    const before = fingerprint(repository.root);
    const { changes, kept } = await changeSince(repository.root, 'main~1');
    assert.deepEqual(changes, [
      ['a', '1', '2'],
      ['gone', 'g', null],
      ['run.sh', null, 'echo ran'],
      ['swap', 'file', null],
      ['swap/inner', null, 'i'],
      [odd, '1', '2'],
    ]);
    assert.deepEqual(kept, []);
    assert.deepEqual(fingerprint(repository.root), before);

    const { patch, slots } = await changeSince(repository.root);
    const command = { line: './run.sh', folder: '.', timeoutMs: 60_000 };
    const ran = await (await slots()).withSlot(patch, NEVER, (slot) => slot.run(command));
    assert.equal(ran.exitCode, 0);
  });

  it("keeps a checkout's line endings, runs no filter, and reads SHA-256 history", async () => {
    const root = temporaryFolder();
    git(root, 'init', '--quiet', '--object-format=sha256');
    const repository = makeRepository(
      {
        '.gitattributes': '*.txt text eol=crlf\n*.bin filter=large\n',
        'same.txt': 'one\r\n',
        'edited.txt': 'one\r\n',
        'asset.bin': 'pointer',
      },
      root,
    );
    for (const way of ['clean', 'smudge']) {
      repository.git('config', `filter.large.${way}`, `touch "${root}/filter-ran"; cat`);
    }
    repository.write({ 'edited.txt': 'two\r\n', 'asset.bin': 'content' });

    const before = fingerprint(root);
    assert.deepEqual((await changeSince(root)).changes, [['edited.txt', 'one\r\n', 'two\r\n']]);
    assert.deepEqual(fingerprint(root), before);
  });

  it('takes back what changed in a submodule, committed there or not', async () => {
    const library = makeRepository({ a: '1', b: '1', same: 's' });
    const repository = makeRepository({ top: '1' });
    repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'lib');
    repository.commit();
    repository.write({ 'lib/a': '2' });
    git(join(repository.root, 'lib'), 'commit', '--all', '--message', 'Move on');
    repository.write({ 'lib/b': '2' });

    assert.deepEqual((await changeSince(repository.root)).changes, [
      ['lib/a', '1', '2'],
      ['lib/b', '1', '2'],
    ]);
  });

  it('names what it cannot take back', async () => {
    const repository = makeRepository({ 'app/a': '1', 'lib/b': '1' });
    repository.write({ 'app/a': '2', 'lib/b': '2', 'app/.grpo/config.json': '{ "repairs": 1 }' });
    symlinkSync('a', join(repository.root, 'app/link'));

    const { changes, kept } = await changeSince(join(repository.root, 'app'));
    assert.deepEqual(changes, [['a', '1', '2']]);
    assert.deepEqual(kept.toSorted(), ['app/link', 'lib/b']);
  });

  it("leaves the cache before a solve's older snapshot does", async () => {
    const repository = makeRepository({ a: 'committed' });
    const workspace = open(repository.root);
    repository.write({ a: 'solved' });
    const solved = await workspace.snapshot({});
    repository.write({ a: 'checked' });
    const checked = await workspace.snapshot({ disposable: true });
    const { snapshot: base } = await workspace.rewind(checked, { revision: 'HEAD' });
    await Promise.all([solved, checked, base].map((snapshot) => snapshot.close()));

    assert.equal(keepLatest((await locateSite(workspace.options)).cache, 1), 2);
    assert.equal((await workspace.reopen(solved.id))?.id, solved.id);
  });

  it('refuses a folder with no history', async () => {
    const root = temporaryFolder();
    await assert.rejects(changeSince(root), /is in no git repository/);
    git(root, 'init', '--quiet');
    await assert.rejects(changeSince(root), /Make a first commit/);
  });
});
