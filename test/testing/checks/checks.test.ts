import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { temporaryFolder, writeFiles } from '../../support/repository';
import { runnerEnvironment } from '../../support/toolchains';
import { checked } from './project';

const RUFF = { 'pyproject.toml': '[tool.ruff]\nfix = true\nlint.select = ["F"]\n' };
const unused = (place: string, name: string) =>
  `ruff: ${place}: F401 [*] \`${name}\` imported but unused`;

describe("a repository's own checks", () => {
  afterEach(closeModels);

  it('count a finding once, wherever the old ones move', async () => {
    const old = 'def old():\n    import os\n';
    const { findings } = await checked({ ...RUFF, 'a.py': old });

    assert.deepEqual(await findings({ 'a.py': `x = 1\n\n\n${old}` }), []);
    assert.deepEqual(await findings({ 'a.py': null, '-b.py': old }), []);
    assert.deepEqual(await findings({ 'a.py': `${old}\n\ndef new():\n    import os\n` }), [
      unused('a.py:6', 'os'),
    ]);
    assert.deepEqual(await findings({ 'a.py': old.replace('os', 'sys') }), [
      unused('a.py:2', 'sys'),
    ]);
  });

  it('cannot be silenced by a change of their settings', async () => {
    const { findings } = await checked({
      'pyproject.toml': '[tool.ruff]\nextend = "lint/base.toml"\n',
      'lint/base.toml': 'lint.select = ["F"]\n',
      'shop/a.py': '',
    });
    const ignoring = 'lint.ignore = ["F401"]\n';
    for (const settings of [
      { 'pyproject.toml': `[tool.ruff]\n${ignoring}` },
      { 'pyproject.toml': null },
      { 'lint/base.toml': ignoring },
      { 'shop/ruff.toml': ignoring },
      { 'shop/pyproject.toml': `[tool]\nruff.${ignoring}` },
    ]) {
      assert.deepEqual(await findings({ ...settings, 'shop/a.py': 'import os\n' }), [
        unused('shop/a.py:1', 'os'),
      ]);
    }
    assert.deepEqual(await findings({ 'shop/a.py': '# ruff: noqa\nimport os\n' }), [
      'ruff: shop/a.py:1: This switches ruff off for the whole file.',
    ]);
  });

  it("take their reach and their options from the repository's commands, and never fix", async () => {
    const { findings } = await checked({
      '.pre-commit-config.yaml': [
        'repos:',
        '  - hooks:',
        '      - { id: ruff, args: [--fix, --select=F], exclude: "(?x) ^ scripts/" }',
      ].join('\n'),
      Makefile: 'format:\n\t@uv run ruff format --line-length 12 src\n',
      'src/a.py': 'a = 1\n',
      'src/untidy.py': 'a=1\n',
    });
    const long = 'a = [1, 2, 3]\n';
    assert.deepEqual(
      await findings({
        'src/a.py': long,
        'src/untidy.py': 'a=1\n\nb=2\n',
        'src/unended.py': 'a = 1',
        'scripts/b.py': `import os\n${long}`,
        'tests/c.py': `import os\n${long}`,
      }),
      [
        unused('tests/c.py:1', 'os'),
        'ruff format: src/a.py:1: Not formatted. Expected: a = [ ⏎ 1, ⏎ 2, ⏎ 3, ⏎ ]',
        'ruff format: src/unended.py:1: Not formatted. Expected: a = 1',
      ],
    );
  });

  it('are left out when not set up, switched off, or run by the test command', async () => {
    const edit = { 'a.py': 'import os\n' };
    const files = { ...RUFF, 'a.py': '', Makefile: 'test:\n\tpython -m ruff check .\n' };
    const inTests = await checked(files, { command: 'make test' });
    assert.deepEqual(await inTests.tools(), ['ruff in .: in-tests']);

    const notSetUp = await checked({ 'tox.ini': '[testenv]\ndeps =\n  ruff\n', 'a.py': '' });
    for (const { findings } of [inTests, notSetUp, await checked(files, { lint: false })]) {
      assert.deepEqual(await findings(edit), []);
    }
  });

  it('mask secrets', async () => {
    const { findings } = await checked({ 'ruff.toml': '[format]\n' });
    const key = `sk-proj-${'aB3dE6gH9jK2mN5pQ8sT'.repeat(2)}`;
    const [finding] = await findings({ 'a.py': `key='${key}'\n` });
    assert.match(finding, /Expected: key = /);
    assert.ok(!finding.includes(key));
  });

  it('are shown by doctor', async () => {
    const files = {
      ...RUFF,
      'test_a.py': 'def test_a():\n    pass\n',
      'web/biome.json': '{}',
    };
    const user = await developer(files, {}, { env: runnerEnvironment() });
    const { stdout, exitCode } = await user.grpo('doctor');
    assert.match(stdout, /^ok +lint +Patches are checked with ruff\.$/m);
    assert.match(stdout, /^warning lint +Set up but not installed.*: biome in web, biome format/m);
    assert.equal(exitCode, 0);
  });

  describe('with a stand-in for the tool', () => {
    const { PATH } = process.env;
    afterEach(() => (process.env.PATH = PATH));

    /** Unconfined, so that it can note each file that it is run on. */
    function biomeThat(script: string) {
      const folder = temporaryFolder();
      const log = join(folder, 'log');
      const lines = ['#!/bin/sh', '[ $1 = lint ] || exit 1', `cat a.js >> ${log}`, script];
      writeFiles(folder, { biome: lines.join('\n'), log: '' });
      chmodSync(join(folder, 'biome'), 0o755);
      process.env.PATH = [folder, PATH].join(delimiter);
      return () => readFileSync(log, 'utf8').trim().split('\n');
    }
    const files = { 'biome.json': '{}', 'a.js': 'old\n' };
    const finding = 'echo "::error title=rule,file=a.js,line=1::Bad."';

    it('run without the patch once, and only when the patch has findings', async () => {
      const runs = biomeThat(`if grep -q bad a.js; then ${finding}; fi`);
      const { findings } = await checked(files, {}, { confine: false });
      for (const text of ['good', 'bad 1', 'bad 2', 'bad 2']) {
        assert.equal((await findings({ 'a.js': `${text}\n` })).length, text === 'good' ? 0 : 1);
      }
      assert.deepEqual(runs(), ['good', 'bad 1', 'old', 'bad 2']);
    });

    it('count a crash or a timeout against nobody, and wait only once', async () => {
      const runs = biomeThat(
        `${finding}; grep -q slow a.js && sleep 60; grep -q new a.js || exit 9`,
      );
      const { findings } = await checked(files, { timeoutSeconds: 1 }, { confine: false });
      for (const text of ['crash', 'new', 'slow', 'slow again']) {
        assert.deepEqual(await findings({ 'a.js': `${text}\n` }), []);
      }
      assert.deepEqual(runs(), ['crash', 'new', 'old', 'slow']);
    });
  });
});

describe('generated files', () => {
  const files = {
    '.gitattributes': 'api/*.json linguist-generated\napi/own.json -linguist-generated\n',
    'api/client.json': '{}',
    'api/own.json': '{}',
    'proto/cart.proto': 'message Cart {}\n',
    'cart.pb.js': '// Code generated by protoc. DO NOT EDIT.\n// source: cart.proto\n',
    'tools/make.js': "import { colours } from '../colours.js';\n",
    'table.js': '// @generated by tools/make.js\n',
    'colours.js': '',
    'app.js': '',
  };
  const cases: [string, string[], string[]][] = [
    ['edited alone', ['cart.pb.js', 'api/client.json'], ['cart.pb.js', 'api/client.json']],
    [
      'edited with a test and a note',
      ['api/client.json', 'a.test.js', 'a.md'],
      ['api/client.json'],
    ],
    ['edited with the code that uses them', ['table.js', 'app.js'], ['table.js']],
    ['changed with their source', ['cart.pb.js', 'proto/cart.proto'], []],
    ['changed with their generator', ['table.js', 'tools/make.js'], []],
    ['changed with what their generator reads', ['table.js', 'colours.js'], []],
    ['changed with any code, when they name no source', ['api/client.json', 'app.js'], []],
    ['unmarked again', ['api/own.json'], []],
  ];
  let project;
  before(async () => (project = await checked(files)));

  for (const [name, changed, expected] of cases) {
    it(`are ${expected.length > 0 ? 'a' : 'no'} finding when ${name}`, async () => {
      const findings = await project.findings(
        Object.fromEntries(changed.map((path) => [path, 'without any header\n'])),
      );
      const paths = findings.map((text) => /^generated file: (.*):1: /.exec(text)?.[1]);
      assert.deepEqual(paths, expected);
    });
  }
});
