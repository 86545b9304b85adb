import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { layoutFor } from '../../src/workspace/cache-layout';
import type { SnapshotOptions } from '../../src/workspace/snapshot/snapshot';
import { fingerprint } from '../support/fingerprint';
import { git, makeRepository, temporaryFolder, writeFiles } from '../support/repository';
import { change, open, pathWith, printed, SLOT_OPTIONS } from './fixture';

/** Every file of a fresh snapshot, with its text. */
async function contents(workspace: ReturnType<typeof open>, options: SnapshotOptions = {}) {
  const snapshot = await workspace.snapshot(options);
  const read = async (path: string) => [path, Buffer.from((await snapshot.read(path))!).toString()];
  const entries = await Promise.all(snapshot.files.map(read));
  await snapshot.close();
  return Object.fromEntries(entries);
}

describe('a snapshot', () => {
  it('knows the line ending that git would give a path, with or without a repository', async () => {
    const files = { '.gitattributes': '*.bat eol=crlf\n', 'unix/.gitattributes': '* eol=lf\n' };
    const plain = temporaryFolder();
    writeFiles(plain, files);

    for (const root of [makeRepository(files).root, plain]) {
      const snapshot = await open(root).snapshot({});
      const endings = ['new/a.bat', 'unix/a.bat', '-a.js'].map((path) => snapshot.lineEnding(path));
      assert.deepEqual(await Promise.all(endings), ['\r\n', '\n', undefined]);
      await snapshot.close();
    }
  });

  it('holds committed, staged, uncommitted and untracked work, and nothing ignored', async () => {
    const repository = makeRepository({ '.gitignore': '*.log\n', a: '1', b: '1', gone: '1' });
    repository.write({ 'forced.log': 'kept', staged: 'first' });
    repository.git('add', '--force', 'forced.log', 'staged');
    repository.git('update-index', '--assume-unchanged', 'b');
    repository.git('update-index', '--split-index');
    repository.write({ a: '2', b: '2', staged: 'second', 'mes idées/é "1".txt': 'new' });
    repository.write({ 'debug.log': '', private: '', '.git/info/exclude': 'private\n' });
    rmSync(join(repository.root, 'gone'));

    assert.deepEqual(await contents(open(repository.root)), {
      '.gitignore': '*.log\n',
      a: '2',
      b: '2',
      'forced.log': 'kept',
      'mes idées/é "1".txt': 'new',
      staged: 'second',
    });
  });

  it('follows the workspace as files change, go, get ignored and change kind', async () => {
    const { root, write } = makeRepository({ file: '1', 'folder/a': '1', 'linked/a': '1' });
    write({ untracked: '1', later: '1', same: '1' });
    const workspace = open(root);
    await contents(workspace);

    for (const path of ['file', 'folder', 'untracked'])
      rmSync(join(root, path), { recursive: true });
    write({ 'file/inside': '2', folder: '2', same: '2', '.gitignore': 'later' });
    renameSync(join(root, 'linked'), join(root, 'moved'));
    symlinkSync('moved', join(root, 'linked'));

    assert.deepEqual(await contents(workspace), {
      '.gitignore': 'later',
      'file/inside': '2',
      folder: '2',
      'moved/a': '1',
      same: '2',
    });
  });

  it('leaves out every .grpo folder, node_modules and virtual environment', async () => {
    const repository = makeRepository({
      a: '1',
      '.grpo/lessons/x.md': 'x',
      'node_modules/t/i': '',
    });
    const workspace = open(repository.root);
    const { id, commit } = await workspace.snapshot({});
    repository.write({
      '.grpo/lessons/x.md': 'changed',
      'packages/a/.grpo/config.json': '{}',
      'packages/a/node_modules/x/index.js': '',
      'my env/pyvenv.cfg': '',
      'my env/lib/six.py': '',
    });

    const second = await workspace.snapshot({});
    assert.deepEqual([second.id, second.files], [id, ['a']]);
    assert.equal(commit, repository.git('rev-parse', 'HEAD').trim());
    assert.equal(await second.read('.grpo/lessons/x.md'), undefined);
    assert.equal(await printed(await workspace.slots(), 'find . -name .grpo'), '');
  });

  it('leaves out a cache that lies inside the repository', async () => {
    const { root } = makeRepository({ a: '1' });
    const workspace = open(root, { cacheFolder: join(root, 'my [cache]') });
    await printed(await workspace.slots(), 'true');
    assert.deepEqual(await contents(workspace), { a: '1' });
  });

  it("keeps bytes as they are, whatever the user's git settings and variables say", async () => {
    const repository = makeRepository({
      '.gitattributes': '* text=auto ident filter=loud -diff\n',
    });
    const home = temporaryFolder('home');
    const alarm = `#!/bin/sh\ntouch ${home}/fired\n`;
    writeFiles(home, {
      '.gitconfig': `[core]\nautocrlf=true\nhooksPath=${home}\nfsmonitor=${home}/monitor
        excludesFile=${home}/ignore\n[filter "loud"]\nclean=${home}/monitor\n`,
      ignore: '*.swp\n',
    });
    for (const name of ['monitor', 'post-index-change', 'reference-transaction']) {
      writeFileSync(join(home, name), alarm, { mode: 0o755 });
    }
    repository.write({ 'a.txt': '$Id: kept $\r\n', 'a.swp': '' });
    const other = makeRepository({ other: '1' }).root;
    const before = [repository.root, other, home].map((folder) => fingerprint(folder));

    const env = { HOME: home, GIT_DIR: `${other}/.git`, GIT_INDEX_FILE: `${other}/.git/index` };
    const workspace = open(repository.root, { env: { ...env, GIT_WORK_TREE: other } });
    const snapshot = await workspace.snapshot({});

    assert.deepEqual(snapshot.files, ['.gitattributes', 'a.txt']);
    assert.equal((await snapshot.search(['kept'], { limit: 5 })).length, 1);
    assert.equal(await printed(await workspace.slots(), 'cat a.txt; echo .'), '$Id: kept $\r\n.');
    assert.deepEqual(
      [repository.root, other, home].map((folder) => fingerprint(folder)),
      before,
    );
  });

  it('has paths from the root of a subfolder, while tests see what lies above', async () => {
    const { root } = makeRepository({ 'base.json': 'above', 'my app/a.js': 'above all' });
    const workspace = open(join(root, 'my app'));
    const snapshot = await workspace.snapshot({});

    assert.deepEqual(snapshot.files, ['a.js']);
    assert.equal(await snapshot.read('../base.json'), undefined);
    assert.deepEqual(await snapshot.search(['above'], { limit: 5 }), [
      { path: 'a.js', line: 1, text: 'above all' },
    ]);
    const patch = [change('a.js', 'above all', '!')];
    assert.equal(
      await printed(await workspace.slots(), 'cat ../base.json a.js', { patch }),
      'above!',
    );
  });

  it('takes in submodules and nested repositories, each with its own ignore rules', async () => {
    const library = makeRepository({ 'lib.js': 'old', '.gitignore': '*.tmp' });
    const repository = makeRepository({ a: '1' });
    for (const name of ['used', 'unused']) {
      repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, name);
    }
    repository.commit();
    repository.git('submodule', 'deinit', 'unused');
    makeRepository({ 'n.js': 'nested' }, join(repository.root, 'tools/nested'));
    repository.write({ 'used/lib.js': 'dirty', 'used/x.tmp': '' });

    const workspace = open(repository.root);
    const snapshot = await workspace.snapshot({});
    assert.deepEqual(snapshot.files, [
      ...['.gitmodules', 'a', 'tools/nested/n.js', 'used/.gitignore', 'used/lib.js'],
    ]);
    assert.equal(await snapshot.refusal('used/y.tmp'), 'it is ignored by git');
    assert.equal(await snapshot.refusal('unused/lib.js'), 'it is not checked out');
    assert.equal(await printed(await workspace.slots(), 'cat used/lib.js'), 'dirty');
  });

  it('works in a linked worktree, and in a sparse checkout', async () => {
    const repository = makeRepository({ 'in/a': '1', 'out/b': '1' });
    const linked = join(temporaryFolder(), 'linked');
    repository.git('worktree', 'add', '--quiet', linked);
    git(linked, 'sparse-checkout', 'set', '--sparse-index', 'in');
    const before = fingerprint(repository.root);

    const snapshot = await open(linked).snapshot({});
    assert.deepEqual(snapshot.files, ['in/a']);
    assert.equal(await snapshot.refusal('out/b'), 'it is not checked out');
    assert.deepEqual(fingerprint(repository.root), before);
  });

  it('works with no commits, even with no files', async () => {
    const root = temporaryFolder();
    git(root, 'init', '--quiet');
    const workspace = open(root);
    assert.equal((await workspace.snapshot({})).commit, null);
    assert.equal(await printed(await workspace.slots(), 'ls'), '');
    writeFiles(root, { a: '1' });
    assert.deepEqual(await contents(workspace), { a: '1' });
  });

  it('works with no repository, and in a folder that its repository ignores', async () => {
    const outer = makeRepository({ '.gitignore': 'scratch/\n' });
    for (const root of [temporaryFolder(), join(outer.root, 'scratch')]) {
      writeFiles(root, { '.gitignore': '.env', '.env': '', a: '1', 'node_modules/x/i.js': '' });
      writeFiles(root, { '__pycache__/a.pyc': '', 'target/debug/a': '' });
      const before = fingerprint(root);
      const snapshot = await open(root).snapshot({});

      assert.deepEqual([snapshot.files, snapshot.commit], [['.gitignore', 'a'], null]);
      assert.equal(await snapshot.refusal('.env'), 'it is ignored by git');
      assert.deepEqual(fingerprint(root), before);
    }
  });

  it("takes unsaved text in the file's own encoding, line endings and mode", async () => {
    const cases: [string, Buffer, Buffer][] = [
      ['marked', Buffer.from('\uFEFFold\r\n'), Buffer.from('\uFEFFcafé\r\n')],
      ['latin', Buffer.from('é\n', 'latin1'), Buffer.from('café\n', 'latin1')],
      ['wide', Buffer.from('\uFEFFa\r\n', 'utf16le'), Buffer.from('\uFEFFcafé\r\n', 'utf16le')],
    ];
    const repository = makeRepository(Object.fromEntries(cases.map(([path, old]) => [path, old])));
    repository.write({ '.gitignore': '.env', '.env': '' });
    chmodSync(join(repository.root, 'latin'), 0o755);
    const paths = [...cases.map(([path]) => path), 'new', '.env', '../outside', '.grpo/x'];
    const unsaved = paths.map((path) => ({ path, text: 'café\n' }));

    const workspace = open(repository.root);
    const snapshot = await workspace.snapshot({ unsaved });
    assert.deepEqual(snapshot.files, ['.gitignore', 'latin', 'marked', 'new', 'wide']);
    for (const [path, , expected] of cases) assert.deepEqual(await snapshot.read(path), expected);
    await printed(await workspace.slots({}, { unsaved }), 'test -x latin && test -f new');
    assert.equal((await contents(workspace)).marked, '\uFEFFold\r\n');
  });

  it('serves many reads at once, and stays as it was taken', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 300 }, (_, index) => [
        `f${index}`,
        `${index}\n`.repeat(index ** 2 % 40_000),
      ]),
    );
    const repository = makeRepository(files);
    const snapshot = await open(repository.root).snapshot({});
    repository.write({ f7: 'later' });

    const read = await Promise.all(Object.keys(files).map((path) => snapshot.read(path)));
    assert.deepEqual(read.map(String), Object.values(files));
    await snapshot.close();
  });

  it('searches for literal text, within limits', async () => {
    const { root } = makeRepository({
      'a.js': 'sum(a.b)\r\nsummary\r\nsum\r\n',
      'b.js': '--sum\n',
      'c.bin': 'sum\0',
    });
    const snapshot = await open(root).snapshot({});
    const found = async (texts: string[], options = {}) =>
      (await snapshot.search(texts, { limit: 10, ...options })).map(
        ({ path, line, text }) => `${path}:${line}:${text}`,
      );

    assert.deepEqual(await found(['(a.b', '--s']), ['a.js:1:sum(a.b)', 'b.js:1:--sum']);
    assert.deepEqual(await found(['sum'], { limit: 2 }), ['a.js:1:sum(a.b)', 'a.js:2:summary']);
    assert.deepEqual(await found(['sum'], { perFile: 1 }), ['a.js:1:sum(a.b)', 'b.js:1:--sum']);
    assert.deepEqual(await found(['summ'], { wholeWord: true }), []);
    assert.deepEqual(await found(['', 's.m']), []);
  });

  it('packs many new files, and still serves one that was taken before', async () => {
    const { root, write } = makeRepository({ a: 'first' });
    const cacheFolder = temporaryFolder('cache');
    const workspace = open(root, { cacheFolder });
    const earlier = await workspace.snapshot({});
    write(Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`many/${n}`, `text ${n}`])));
    const later = await workspace.snapshot({});

    assert.match(git(layoutFor(cacheFolder, root).git, 'count-objects'), /^0 objects/);
    assert.equal(String(await earlier.read('a')), 'first');
    assert.deepEqual(await later.search(['text 999'], { limit: 5 }), [
      { path: 'many/999', line: 1, text: 'text 999' },
    ]);
  });

  it('says why a path may not be written', async () => {
    const { root, write } = makeRepository({ '.gitignore': 'dist/\n', 'src/Cart.js': '' });
    symlinkSync(temporaryFolder(), join(root, 'link'));
    mkdirSync(join(root, 'empty'));
    write({ 'env/pyvenv.cfg': '' });
    const snapshot = await open(root).snapshot({});

    const expected = {
      'src/Cart.js': undefined,
      'src/new/file.js': undefined,
      ':(top)odd*': undefined,
      'dist/a.js': 'it is ignored by git',
      link: 'it is a link',
      'link/a.js': 'it lies behind the link link',
      src: 'it is a folder',
      empty: 'it is a folder',
      'src/Cart.js/a': 'src/Cart.js is a file, not a folder',
      '.git/hooks/pre-commit': "it is in git's own folder",
      'a/.GIT/config': "it is in git's own folder",
      '.grpo/config.json': 'it is in the .grpo folder',
      'src/cart.js': 'its name differs from src/Cart.js only by case',
      'SRC/a.js': 'its name differs from src only by case',
      'node_modules/x/index.js': 'it is among the installed dependencies',
      'env/lib/six.py': 'it is among the installed dependencies',
      '../a': 'it is not a path inside the workspace',
    };
    for (const [path, reason] of Object.entries(expected)) {
      assert.equal(await snapshot.refusal(path), reason, path);
    }
  });

  it('gives the change since an earlier one', async () => {
    const repository = makeRepository({ a: '1', b: '1', same: '1' });
    const workspace = open(repository.root);
    const { id } = await workspace.snapshot({});
    repository.write({ a: '2', c: '3' });
    repository.git('rm', '--quiet', 'b');

    const later = await workspace.snapshot({});
    assert.deepEqual(await later.changesSince(id), [
      change('a', '1', '2'),
      change('b', '1', null),
      change('c', null, '3'),
    ]);
    assert.equal(await later.changesSince('0'.repeat(40)), undefined);
  });

  it("can be opened again later, with today's dependencies", async () => {
    const repository = makeRepository({ '.gitignore': 'node_modules/', a: 'then' });
    const workspace = open(repository.root);
    assert.equal(await workspace.reopen('0'.repeat(40)), undefined);
    const first = await workspace.snapshot({});
    await first.close();
    repository.write({ a: 'now', 'node_modules/x': ' today' });
    repository.commit();
    await contents(workspace);

    const reloaded = open(repository.root, workspace.options);
    const again = (await reloaded.reopen(first.id))!;
    assert.deepEqual([again.id, again.commit, again.files], [first.id, first.commit, first.files]);
    const slots = await reloaded.openSlots(again, SLOT_OPTIONS);
    assert.equal(await printed(slots, 'cat a node_modules/x'), 'then today');
    assert.equal(await reloaded.reopen('../../HEAD'), undefined);
  });

  it('rebuilds a cache that was damaged', async () => {
    const workspace = open(makeRepository({ a: '1' }).root);
    await contents(workspace);
    const workspaces = join(workspace.options.cacheFolder, 'workspaces');
    const store = join(
      workspaces,
      readdirSync(workspaces).find((name) => name !== 'last-sweep')!,
      'git',
    );

    writeFiles(store, { index: 'torn', 'index.lock': '' });
    assert.deepEqual(await contents(workspace), { a: '1' });

    const snapshot = await workspace.snapshot({});
    const object = git(store, 'rev-parse', `${snapshot.id}:a`);
    rmSync(join(store, 'objects', object.slice(0, 2)), { recursive: true });
    await assert.rejects(snapshot.read('a'), /the cache will be rebuilt/);
    await snapshot.close();
    assert.deepEqual(await contents(workspace), { a: '1' });
  });

  it('is refused with the cause and the fix', async () => {
    const { root, write } = makeRepository({ a: '1' });
    const refused = (workspace: ReturnType<typeof open>, message: RegExp) =>
      assert.rejects(workspace.snapshot({}), { name: 'Fault', message });

    await refused(open(root, { env: { HOME: root } }), /home folder/);
    await refused(open(join(root, 'missing')), /is not a folder/);
    await refused(open(root, { env: { PATH: pathWith() } }), /Install git/);
    await refused(open(root, { cacheFolder: join(root, 'a') }), /GRPO_CACHE_DIR/);
    write({ 'dump.sql': '' });
    truncateSync(join(root, 'dump.sql'), 5 * 1024 ** 3);
    await refused(open(root), /the limit is 4 GB. The largest file is dump.sql \(5 GB\)/);
  });

  it('is refused when there are too many files', async () => {
    const repository = makeRepository({ a: '1' });
    const object = repository.git('rev-parse', 'HEAD:a').trim();
    const entry = (_: unknown, index: number) => `100644 ${object}\tf${1e6 + index}\n`;
    const input = Array.from({ length: 250_000 }, entry).join('');
    execFileSync('git', ['update-index', '--index-info'], { cwd: repository.root, input });
    await assert.rejects(open(repository.root).snapshot({}), /more than 250,000 files/);
  });

  it('stops when cancelled', async () => {
    const controller = new AbortController();
    const taking = open(makeRepository({ a: '1' }).root).snapshot({ signal: controller.signal });
    controller.abort(new Error('Cancelled'));
    await assert.rejects(taking, /Cancelled/);
  });
});
