import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { chmodSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fingerprint } from '../support/fingerprint';
import { makeRepository, temporaryFolder, writeFiles } from '../support/repository';
import { change, MODES, NEVER, open, printed, run, slotsIn } from './fixture';

/** `app` reaches the workspace package `lib` directly, and through a plugin installed pnpm's way. */
function monorepo() {
  const repository = makeRepository(
    {
      '.gitignore': 'node_modules/\n',
      'package.json': '{}',
      'lib/index.js': 'module.exports = "user";',
      'app/main.js': 'console.log(require("lib"), require("plugin"), require("absolute"));',
    },
    join(temporaryFolder(), 'dépôt à moi'),
  );
  const store = 'node_modules/.pnpm/plugin@1/node_modules';
  repository.write({
    [`${store}/plugin/index.js`]: 'module.exports = require("lib");',
    'app/node_modules/.bin/show': `#!/bin/sh\nNODE_PATH="${repository.root}" node -p 'require("lib")'`,
  });
  const link = (target: string, path: string) => symlinkSync(target, join(repository.root, path));
  link('../../../../lib', `${store}/lib`);
  link('../../lib', 'app/node_modules/lib');
  link(`../../${store}/plugin`, 'app/node_modules/plugin');
  link(join(repository.root, 'lib'), 'node_modules/absolute');
  link(join(repository.root, 'lib'), 'shortcut');
  chmodSync(join(repository.root, 'app/node_modules/.bin/show'), 0o755);
  return repository;
}

describe('a slot', () => {
  it('holds the snapshot plus the patch, and nothing of the last loan', async () => {
    const repository = makeRepository({ a: '1', b: '1', 'src/c': '1', 'deep/d': '1' });
    const outside = temporaryFolder();
    writeFiles(outside, { c: 'precious' });
    const slots = await open(repository.root).slots();
    const look = () =>
      slots.withSlot([], NEVER, async ({ root }) => fingerprint(root, { times: false }));
    const withoutIndex = async () => ({ ...(await look()), '.git/index': '' });
    const pristine = await withoutIndex();

    const patch = [change('a', '1', '2'), change('b', '1', null), change('new/e', null, '3')];
    assert.equal(await printed(slots, 'cat a new/e; test ! -e b', { patch }), '23');
    await printed(
      slots,
      `rm -r src; ln -s ${outside} src; rm a; mkdir -p a/b deep/.git locked/in; mkfifo pipe
       touch "$(printf 'odd\\377')" .git/hook; chmod +x b; chmod 0 locked`,
    );

    assert.deepEqual(await withoutIndex(), pristine);
    assert.deepEqual(readdirSync(outside), ['c']);
  });

  it('tells same-sized edits apart, and gives patched and restored files a fresh time', async () => {
    const slots = await open(makeRepository({ a: '0', same: '0' }).root).slots();
    const seen = [];
    for (const text of ['1', undefined, '2', '3', undefined]) {
      await sleep(15);
      const patch = text ? [change('a', '0', text)] : [];
      seen.push(
        await slots.withSlot(patch, NEVER, async (slot) => ({
          text: (await slot.run({ line: 'cat a', folder: '.', timeoutMs: 60_000 })).output,
          time: statSync(join(slot.root, 'a')).mtimeMs,
          untouched: statSync(join(slot.root, 'same')).mtimeMs,
        })),
      );
    }

    assert.equal(seen.map(({ text }) => text).join(''), '10230');
    seen.slice(1).forEach(({ time }, index) => assert.ok(time > seen[index].time));
    assert.equal(new Set(seen.map(({ untouched }) => untouched)).size, 1);
  });

  for (const mode of ['confined', 'unconfined'] as const) {
    it(`shows the user's history, tags and index, and keeps writes from them, ${mode}`, async () => {
      const repository = makeRepository({ a: 'old\n' });
      repository.git('tag', '--annotate', '--message', 'First', 'v1');
      repository.git('remote', 'add', 'origin', 'https://me:hunter2@example.invalid/x.git');
      repository.write({ a: 'new\n' });
      repository.commit();
      repository.write({ a: 'edited\n', untracked: '' });
      const look = 'git describe --dirty; git show v1:a; git status --short --branch; git ls-files';
      const seen = execSync(look, { cwd: repository.root, encoding: 'utf8' }).trim();
      const before = fingerprint(repository.root);

      const slots = await slotsIn(mode, repository.root);
      await printed(
        slots,
        'git -c user.name=a -c user.email=a commit -qam x && git tag -d v1 && git gc -q',
      );
      assert.equal(await printed(slots, look), seen);
      assert.equal(
        await printed(slots, 'git remote get-url origin'),
        'https://example.invalid/x.git',
      );
      assert.deepEqual(fingerprint(repository.root), before);
    });
  }

  it("shows a practice task commits and tags, and no file's content", async () => {
    const repository = makeRepository({ a: 'ANSWER\n' });
    const workspace = open(repository.root);
    const look =
      'git describe --tags; git log --format= --name-only; git cat-file --batch-all-objects --batch | grep -ac ANSWER; :';
    const seen = async () => printed(await workspace.slots({ hidesAnswers: true }), look);

    repository.git('tag', 'v1');
    assert.equal(await seen(), 'v1\na\n0');
    repository.write({ b: 'ANSWER 2\n' });
    repository.commit();
    repository.git('tag', 'v2');
    assert.equal(await seen(), 'v2\nb\na\n0');
  });

  it('gets ignored code and tool environments, and no settings, data, secrets or caches', async () => {
    const given = {
      'pkg/_version.py': "version = '1.0'",
      'pkg/_speedups.cpython-311.so': '\0',
      'pkg/lexer.js': 'token = "name"',
      'pkg.egg-info/PKG-INFO': 'Version: 1.0',
      'dist/config.js': 'exports.retries = 3',
      'dist/schema.json': '{}',
      '.tox/py/lib/six.py': '',
      '.pnp.cjs': '',
    };
    const withheld = {
      '.env': 'API_TOKEN=Tulip-harbour-7',
      'pkg/local_settings.py': 'DEBUG = True',
      'pkg/db.py': "dbPassword = 'hunter2'",
      'pkg/urls.py': "DATABASE = 'postgres://me:hunter2@db/x'",
      'dist/inlined.js': 'fetch(url, "Tulip-harbour-7")',
      'notes.txt': '',
      'customers/dump.sql': '',
      'dist/shop.sqlite': '',
    };
    const caches = {
      'dist/tsconfig.tsbuildinfo': '',
      'pkg/__pycache__/a.pyc': '',
      'target/debug/a.o': '',
    };
    const repository = makeRepository({ 'pkg/lexer.ts': '', 'Cargo.toml': '' });
    const ignored = { ...given, ...withheld, ...caches };
    repository.write({ ...ignored, '.git/info/exclude': Object.keys(ignored).join('\n') });

    const slots = await open(repository.root).slots();
    const found = await printed(slots, 'find . -name .git -prune -o -type f -printf "%P\\n"');
    assert.deepEqual(
      found.split('\n').sort(),
      ['Cargo.toml', 'pkg/lexer.ts', ...Object.keys(given)].sort(),
    );
    assert.deepEqual(slots.withheld.files.toSorted(), Object.keys(withheld).sort());
  });

  it('refuses a patch or a folder that leads out of it', async () => {
    const { root } = makeRepository({ a: '1' });
    symlinkSync(temporaryFolder(), join(root, 'link'));
    const slots = await open(root).slots();

    for (const path of ['link/a', '../a', '.git/config']) {
      await assert.rejects(
        run(slots, 'true', { patch: [change(path, null, '')] }),
        /cannot be written/,
      );
    }
    for (const folder of ['..', 'missing']) {
      await assert.rejects(run(slots, 'true', { folder }), /no such folder/);
    }
  });

  for (const parallel of [1, 3]) {
    it(`is lent to ${parallel} at a time`, async () => {
      const slots = await open(makeRepository({ a: '1' }).root).slots({ parallel });
      const inUse = new Set<string>();
      let most = 0;
      const borrow = () =>
        slots.withSlot([], NEVER, async ({ root }) => {
          assert.ok(!inUse.has(root));
          most = Math.max(most, inUse.add(root).size);
          do await sleep(50);
          while (most < parallel);
          inUse.delete(root);
        });
      await Promise.all([borrow(), borrow(), borrow(), borrow()]);
      assert.equal(most, parallel);
    });
  }

  it('can be given up while waiting', async () => {
    const slots = await open(makeRepository({ a: '1' }).root).slots();
    await slots.withSlot([], NEVER, () =>
      assert.rejects(run(slots, 'true', { signal: AbortSignal.timeout(50) }), {
        name: 'TimeoutError',
      }),
    );
  });

  it('gets listed ignored files, afresh each time, and no others', async () => {
    const repository = makeRepository({ '.gitignore': '.env*\ndata/\n*.pem\n', 'api/a': '' });
    repository.write({ '.env': 'A', 'api/.env.test': 'B', 'data/x/y': 'C', 'key.pem': 'D' });
    const workspace = open(repository.root);
    const slots = await workspace.slots({ ignoredFiles: ['**/.env*', 'data/', 'absent'] });

    const line = 'cat .env api/.env.test data/x/y; test ! -e key.pem && printf Z > .env';
    assert.equal(await printed(slots, line), 'ABC');
    assert.equal(await printed(slots, line), 'ABC');
    await printed(await workspace.slots(), 'test ! -e .env && test ! -e data');
    await assert.rejects(workspace.slots({ ignoredFiles: ['../*'] }), /outside the repository/);
  });

  it('has a key that follows the snapshot, the dependencies and the ignored files', async () => {
    const repository = makeRepository({ '.gitignore': '.env\n', a: '1' });
    const workspace = open(repository.root);
    const keyAfter = async (files: Record<string, string>) => {
      repository.write(files);
      return (await workspace.slots({ ignoredFiles: ['.env'] })).key;
    };

    const first = await keyAfter({ '.env': '1', 'node_modules/x/lib/deep.js': '1' });
    assert.equal(await keyAfter({ '.grpo/x': '', 'node_modules/.cache/x': '' }), first);
    const keys = [first];
    for (const path of ['a', '.env', 'node_modules/x/lib/deep.js']) {
      keys.push(await keyAfter({ [path]: 'changed' }));
    }
    assert.equal(new Set(keys).size, 4);
  });

  it('does not keep launchers that were made for another way of running', async () => {
    const workspace = monorepo();
    const cacheFolder = temporaryFolder('cache');
    const patch = [change('lib/index.js', '', 'module.exports = "candidate";')];
    for (const mode of ['confined without overlays', 'unconfined'] as const) {
      const slots = await slotsIn(mode, workspace.root, { cacheFolder });
      assert.equal(await printed(slots, 'app/node_modules/.bin/show', { patch }), 'candidate');
    }
  });
});

for (const mode of MODES) {
  describe(`dependencies, ${mode}`, () => {
    it("lead to the candidate's code", async () => {
      const slots = await slotsIn(mode, monorepo().root);
      const patch = [change('lib/index.js', '', 'module.exports = "candidate";')];
      const line = `node app/main.js; app/node_modules/.bin/show; node -p 'require("./shortcut")'`;
      const seen = await printed(slots, line, { patch });
      assert.deepEqual(seen.split(/\s/), Array(5).fill('candidate'));
    });

    it("keep a candidate's writes for its loan, from the user and the next one", async () => {
      const { root } = monorepo();
      const before = fingerprint(root);
      const slots = await slotsIn(mode, root);
      const plugin = 'app/node_modules/plugin/index.js';

      await slots.withSlot([], NEVER, async (slot) => {
        const output = async (line: string) =>
          (await slot.run({ line, folder: '.', timeoutMs: 60_000 })).output;
        // The edit keeps the file's size and time.
        await output(`cp -p ${plugin} old; printf 'module.exports = "not the user";' > ${plugin}
          touch -r old ${plugin}; rm node_modules/absolute; echo generated > node_modules/new`);
        assert.equal(await output('cat node_modules/new'), 'generated\n');
        await output('rm -r app/node_modules/.bin');
      });

      const line = 'node app/main.js && ls app/node_modules/.bin && test ! -e node_modules/new';
      assert.equal(await printed(slots, line), 'user user user\nshow');
      assert.deepEqual(fingerprint(root), before);
    });

    it('may be a link, or hold links, to packages elsewhere', async () => {
      const { root } = makeRepository({ '.gitignore': 'node_modules/\n', a: '' });
      const [shared, linked] = [temporaryFolder(), temporaryFolder()];
      writeFiles(shared, { 'node_modules/x/index.js': 'module.exports = require("y");' });
      writeFiles(linked, { 'package.json': '{}', 'index.js': 'module.exports = "linked";' });
      symlinkSync(linked, join(shared, 'node_modules/y'));
      symlinkSync(join(shared, 'node_modules'), join(root, 'node_modules'));
      const before = fingerprint(shared);

      const line = `node -p 'require("x")' && rm -r node_modules/x`;
      assert.equal(await printed(await slotsIn(mode, root), line), 'linked');
      assert.deepEqual(fingerprint(shared), before);
    });

    it('include an activated virtual environment with an editable install', async () => {
      const repository = makeRepository({
        '.gitignore': '.venv\n',
        'src/shop.py': 'print("user")',
      });
      const environment = join(repository.root, '.venv');
      execFileSync('python3', ['-m', 'venv', '--without-pip', environment]);
      const [python] = readdirSync(join(environment, 'lib'));
      writeFiles(environment, {
        [`lib/${python}/site-packages/__editable__.shop.pth`]: `${repository.root}/src\n`,
        'bin/shop': `#!${environment}/bin/python\nimport shop\n`,
      });
      chmodSync(join(environment, 'bin/shop'), 0o755);
      const before = fingerprint(repository.root);

      const env = { PATH: `${environment}/bin:${process.env.PATH}`, VIRTUAL_ENV: environment };
      const slots = await slotsIn(mode, repository.root, { env });
      const patch = [change('src/shop.py', '', 'print("mine")')];
      assert.equal(await printed(slots, 'shop && touch "$VIRTUAL_ENV/x"', { patch }), 'mine');
      assert.equal(await printed(slots, 'python -c "import shop"'), 'user');
      assert.deepEqual(fingerprint(repository.root), before);
    });
  });
}
