import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepository } from '../../support/repository';
import { NODE_MODULES, VIRTUAL_ENVIRONMENT } from '../../support/toolchains';
import { closeShells, sandboxesIn } from './shell';

describe("a command in a candidate's shell", function () {
  this.timeout(180_000);
  afterEach(closeShells);

  for (const confine of [true, false]) {
    it(`ends, whatever it prints, waits for or leaves running, ${confine ? 'with' : 'without'} bubblewrap`, async () => {
      const run = (await sandboxesIn(makeRepository({ 'a.txt': '' }).root, { confine })).shell();

      const waits = await run(
        'read a; cat; git log -0; git commit --amend -q; [[ 1 ]] && echo a >&2; echo b',
      );
      assert.deepEqual([waits.exitCode, waits.output], [0, 'a\nb\n']);
      assert.equal((await run('cat', { input: 'given' })).output, 'given');

      const server = await run(
        '(while :; do echo up | tee -a "$TMPDIR/log"; sleep 0.05; done) & sleep 0.2',
      );
      assert.deepEqual([server.exitCode, server.timedOut], [0, false]);
      const after = await run('cd "$TMPDIR"; cp log then; sleep 0.3; test -s log && cmp log then');
      assert.deepEqual([after.exitCode, after.output], [0, '']);

      const flood = await run('echo work > a.txt; yes', { timeoutMs: 1000 });
      assert.deepEqual([flood.timedOut, flood.files], [true, { 'a.txt': 'work\n' }]);
      assert.ok(flood.output.length < 140_000);

      const signal = AbortSignal.timeout(300);
      await assert.rejects(run('echo lost > a.txt; echo lost > b.txt; sleep 60', { signal }), {
        name: 'TimeoutError',
      });
      const next = await run('cat *.txt');
      assert.deepEqual([next.output, next.files], ['work\n', flood.files]);
    });
  }

  it('has the limits of tests, and takes a line of any length', async () => {
    const { root } = makeRepository({ 'a.txt': '' });
    const run = (await sandboxesIn(root, { limits: { processes: 20, filesMb: 5 } })).shell();
    assert.match(
      (await run('for n in {1..30}; do sleep 30 & done; wait')).output,
      /more than 20 processes/,
    );
    assert.match(
      (await run('head -c 300M /dev/zero > /tmp/big; sleep 30')).output,
      /more than 5 MB/,
    );
    const long = await run(`cat > a.txt <<'.'\n${"it's\n".repeat(50_000)}.`);
    assert.equal(long.files['a.txt'].length, 250_000);
  });

  it("runs the repository's own tools on the copy's code, offline", async () => {
    const { root, write } = makeRepository({
      '.gitignore': '.venv\nnode_modules\ngenerated/\n',
      'package.json': '{}',
      'test/a.js': "it('js', () => require('assert').equal(require('../generated/one'), 1));",
      'src/shop/__init__.py': 'ONE = 0\n',
      'tests/test_a.py':
        'import shop\ndef test_x(): assert shop.ONE == 1\ndef test_y(): assert 0\n',
      'go.mod': 'module example.com/shop\n\ngo 1.20\n',
      'a.go': 'package shop\n',
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': '#[test]\nfn a() {}\n',
    });
    write({ 'generated/one.js': 'module.exports = 1;' });
    symlinkSync(NODE_MODULES, join(root, 'node_modules'));
    symlinkSync(VIRTUAL_ENVIRONMENT, join(root, '.venv'));
    const run = (await sandboxesIn(root, { env: process.env })).shell();

    for (const [line, expected] of [
      ['sed -i s/0/1/ src/shop/__init__.py; python -m pytest -q -k x', /1 passed, 1 deselected/],
      ['npx mocha && mocha', /1 passing[^]*1 passing/],
      ['go test', /example.com\/shop\s+\[no test files/],
      ['cargo test --lib; rm Cargo.lock', /test result: ok. 1 passed/],
    ]) {
      const { output, files } = await run(line);
      assert.match(output, expected);
      assert.deepEqual(Object.keys(files), ['src/shop/__init__.py']);
    }
  });
});
