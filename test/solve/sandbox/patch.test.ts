import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { fingerprint } from '../../support/fingerprint';
import { makeRepository, temporaryFolder } from '../../support/repository';
import { closeShells, sandboxesIn } from './shell';

const change = (path: string, before: string | null, after: string | null) => ({
  path,
  before: before === null ? null : Buffer.from(before),
  after: after === null ? null : Buffer.from(after),
});

describe("the patch of a candidate's shell", () => {
  afterEach(closeShells);

  it('is the diff of a copy that lasts, whatever git is told to do there', async () => {
    const { root, write } = makeRepository({
      '.gitignore': 'out/\n',
      'a.js': 'a\n',
      'b.sh': 'b\n',
    });
    write({ 'node_modules/dep/index.js': 'dep\n', 'new.js': 'uncommitted\n' });
    const before = fingerprint(root);
    const run = (await sandboxesIn(root)).shell();

    const first = await run(`git status --short; mkdir out __pycache__; chmod +x b.sh
      echo kept | tee out/x /tmp/x node_modules/dep/x __pycache__/x.pyc a.js >/dev/null`);
    assert.deepEqual([first.output, first.refused], ['', []]);
    assert.deepEqual(first.files, { 'a.js': 'kept\n', 'b.sh': 'b\n' });
    assert.equal(first.patch[1].executable, true);

    const second = await run(
      'cat out/x /tmp/x node_modules/dep/x; git diff --name-only; git stash -q',
    );
    assert.deepEqual([second.output, second.files], ['kept\nkept\nkept\na.js\nb.sh\n', {}]);
    assert.deepEqual(
      (await run('git stash pop; git commit -am work; git tag v9')).patch,
      first.patch,
    );
    assert.deepEqual((await run('rm -rf .git')).patch, first.patch);

    await run('echo deleted by another tool > e.js');
    const edited = [change('c/d.js', null, 'd\n'), change('new.js', 'uncommitted\n', null)];
    const third = await run('cat a.js c/d.js; ls e.js new.js; test -x b.sh', { patch: edited });
    assert.match(third.output, /^a\nd\n(ls: .*No such file.*\n){2}$/);
    assert.deepEqual([third.exitCode, third.files], [1, { 'c/d.js': 'd\n', 'new.js': null }]);
    assert.deepEqual(fingerprint(root), before);
  });

  it('leaves out what is too much or broken, says so once, and keeps the rest', async () => {
    const { root } = makeRepository({ 'a.js': 'a();\n', 'b.json': '[]' });
    const run = (await sandboxesIn(root)).shell();
    await run('echo [1] > b.json');

    const { files, leftOut } = await run(`echo 'b();' | tee a.js c.js; echo [ > b.json
      mkdir many big; (cd many; seq 400 | xargs touch); printf 'a\\0' > a.out
      for n in $(seq 9); do yes | head -c 1000000 > big/$n; done; yes | head -c 2000000 > huge`);
    assert.deepEqual(files, { 'a.js': 'b();\n', 'b.json': '[1]\n', 'c.js': 'b();\n' });
    assert.match(
      leftOut
        .map(({ path, reason }) => `${path}: ${reason}`)
        .sort()
        .join('\n'),
      /^a.out: .*binary.*\nb.json: .*parses.*\nbig\/1: .*8 MB.\nhuge: .*1 MB.\nmany\/1: With 400 .*300 files.$/,
    );

    const next = await run('cat b.json; ls a.out');
    assert.deepEqual([next.output, next.leftOut, next.files], ['[1]\na.out\n', [], files]);
  });

  it('is written and read past the links, pipes and git settings that a command left', async () => {
    const { root, write } = makeRepository({
      'src/a.js': 'a\n',
      'b.js': 'b\n',
      'p/package.json': '{}',
    });
    write({ 'p/node_modules/dep/index.js': 'dep\n' });
    const outside = temporaryFolder();
    const run = (await sandboxesIn(root)).shell();

    const left = await run(`rm -r src b.js; ln -s ${outside} src; ln -s ${outside}/b b.js
      mv p q; ln -s ${outside} p; rm q/package.json; mkfifo .gitignore
      git config core.fsmonitor 'touch ${outside}/monitor'
      git config filter.x.clean 'touch ${outside}/filter'; echo '* filter=x' > .git/info/attributes`);
    assert.deepEqual(left.files, {});

    const patch = [change('b.js', 'b\n', 'B\n'), change('src/c.js', null, 'c\n')];
    const next = await run('cat b.js src/*.js p/node_modules/dep/index.js', { patch });
    assert.equal(next.output, 'B\na\nc\ndep\n');
    assert.deepEqual(readdirSync(outside), []);
  });

  it('is its own for each of sixteen candidates that work at once', async () => {
    const { root } = makeRepository({ 'a.txt': '' });
    const { shell } = await sandboxesIn(root);
    const shells = Array.from({ length: 16 }, shell);
    await Promise.all(shells.map((run, index) => run(`echo ${index} > /tmp/mine`)));
    const results = await Promise.all(shells.map((run) => run('cat /tmp/mine >> a.txt')));
    assert.deepEqual(
      results.map(({ files }) => files['a.txt']),
      shells.map((_, index) => `${index}\n`),
    );
  });
});
