import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { enclose } from '../../../src/library/rule-files/markers';
import { overlay } from '../../../src/training/tasks/overlay';
import { makeRepository, temporaryFolder, writeFiles } from '../../support/repository';
import { closeShells, sandboxesIn } from './shell';

const token = (tail: string) => `ghp_${'Zq7Kw2Lm9X'.repeat(3)}${tail.padEnd(6, 'q')}`;
const block = (text: string) => enclose(text, { budget: 100, instruction: true });

/** Every file and every object, with no replacement, and encoded so that no mask on output helps. */
const EVERYTHING = `{ git --no-replace-objects cat-file --batch-all-objects --batch
  find . /tmp -name .git -prune -o -type f -print -exec cat {} +; } 2>/dev/null | tr -d '\\0' | base64`;
const decoded = ({ output }) => Buffer.from(output, 'base64').toString();

describe("what a candidate's shell can read", () => {
  afterEach(closeShells);

  it('has history, and no lesson or secret in it or in the files', async () => {
    const repository = makeRepository({
      '.gitignore': '',
      'app/a.js': 'one\n',
      'app/key.js': `key = '${token('old')}';\n`,
      'app/local.yml': 'password: HIDDEN\n',
      'app/CLAUDE.md': '- Always write the HIDDEN word first.\n',
    });
    const { root, write, commit, git } = repository;
    write({ '.grpo/lessons/HIDDEN.md': 'HIDDEN', '.claude/rules/grpo-a.md': 'HIDDEN' });
    commit('Learn what is HIDDEN');
    write({ 'AGENTS.md': `Be kind.\n${block('HIDDEN')}\n`, 'app/.env': 'A=HIDDEN\n' });
    commit('Export what is HIDDEN');
    git('rm', '--cached', 'app/local.yml');
    write({
      '.gitignore': 'local.yml\n',
      'app/a.js': 'one\ntwo\n',
      'app/key.js': `key = '${token('new')}';\n`,
      'app/wide.txt': Buffer.from(token('wide'), 'utf16le'),
      'app/"odd"\nname': '',
    });
    commit(`Add two, with ${token('told')}`);
    git('switch', '--create', 'other');
    write({ 'app/a.js': 'HIDDEN' });
    commit('HIDDEN');
    git('switch', 'main');
    write({ 'app/a.js': 'one\ntwo\nthree\n' });

    const text = 'Always write the HIDDEN word first.';
    const importedRules = [{ id: 'a', text, paths: [], imported: 'CLAUDE.md', isWithheld: true }];
    for (const rules of [importedRules, []]) {
      if (rules.length === 0) rmSync(join(root, 'app/CLAUDE.md'));
      const run = (await sandboxesIn(join(root, 'app'), { importedRules: rules })).shell();
      const seen = decoded(await run(`cd ..; ${EVERYTHING}`)).replaceAll(
        rules.length ? '\0' : text,
        '',
      );
      assert.match(seen, /Be kind[^]*three/);
      assert.doesNotMatch(seen, /HIDDEN|ghp_|grpo-a|\.grpo/);

      const { output } = await run(`git status --short; git fsck --no-progress
        git log --format=%s a.js; git show HEAD~:./a.js; git blame --porcelain -L2,2 a.js | grep '^author '`);
      assert.equal(
        output,
        'The workspace, with uncommitted work\nAdd two, with [redacted]\nStart\none\ntwo\nauthor test\n',
      );
    }
  });

  it('has the latest 500 commits, and the older ones as one', async () => {
    const { root, git } = makeRepository({ 'a.txt': '0\n', 'large.txt': 'a\n'.repeat(600_000) });
    const commits = Array.from({ length: 510 }, (_, index) => {
      const from = index === 0 ? 'from main^0\n' : '';
      return `commit refs/heads/main\ncommitter a <a@example.invalid> 1 +0000\ndata <<.\nStep ${index}\n.\n${from}M 100644 inline a.txt\ndata <<.\n${index}\n.\n`;
    });
    execFileSync('git', ['fast-import', '--quiet'], { cwd: root, input: commits.join('\n') });
    git('reset', '--hard');
    const run = (await sandboxesIn(root)).shell();
    const { output } = await run("git log --format=%s | sed -n '1p;$=;$p'");
    assert.equal(output, 'Step 509\n500\nAll older commits, in one\n');
  });

  it("keeps a file's secrets through edits around them, and refuses to lose them", async () => {
    const secret = `a = '${token('a')}'; // é\r\nb();\r\na = '${token('b')}'; // é\r\n`;
    const { root } = makeRepository({ 'key.js': secret, '.env': 'A=1\n', 'z.js': '' });
    const run = (await sandboxesIn(root)).shell();

    const edited = `  ${secret.replace('b()', 'c()')}`;
    const first = await run(`sed -i 's/b()/c()/; 1s/^/  /' key.js`);
    assert.deepEqual([first.files, first.refused], [{ 'key.js': edited }, []]);
    assert.doesNotMatch(decoded(await run(EVERYTHING)), /ghp_/);

    for (const [line, ...refused] of [
      ['sed -i 1d key.js; echo A=2 > .env', '.env', 'key.js'],
      ["sed -i 's/.redacted./other/' key.js; rm .env", '.env', 'key.js'],
      ['mv key.js moved.js', 'key.js', 'moved.js'],
    ]) {
      const result = await run(line);
      assert.deepEqual([result.files, result.refused], [{ 'key.js': edited }, refused], line);
    }

    // A key of its own making stays as it wrote it, and is still masked in output.
    await run(`echo "'${token('own')}'" > z.js`);
    const own = await run('cat z.js; grep -c ghp_ z.js; git checkout -q key.js');
    assert.deepEqual([own.output, Object.keys(own.files)], ["'[redacted]'\n1\n", ['z.js']]);
  });

  for (const confine of [true, false]) {
    it(`lacks a practice task's answer, ${confine ? 'with' : 'without'} bubblewrap`, async () => {
      const { root, write } = makeRepository({
        '.gitignore': 'dist/\n.venv/\nnode_modules\n*.pyc\n',
        'package.json': '{ "name": "@shop/cart" }',
        'go.mod': 'module example.com/Shop\n',
        'src/shop/__init__.py': 'ANSWER\n',
        'tests/test_hidden.py': 'ANSWER\n',
        'tests/fixtures/dep/__init__.py': '',
      });
      const site = 'lib/python3.12/site-packages';
      write({
        'dist/bundle.js': 'ANSWER',
        'tests/test_hidden.js': '',
        'src/shop/__pycache__/__init__.pyc': 'ANSWER',
        '.venv/pyvenv.cfg': '',
        [`.venv/${site}/shop/__init__.py`]: 'ANSWER',
        [`.venv/${site}/dep/__init__.py`]: 'python dependency',
        'node_modules/.cache/babel/1.json': 'ANSWER',
        'node_modules/.pnpm/cart@1/node_modules/@shop/cart/index.js': 'ANSWER',
        'node_modules/@shop/other/index.js': 'node dependency',
      });
      symlinkSync('../..', join(root, 'node_modules/@shop/cart'));
      const tools = temporaryFolder('tools');
      writeFiles(tools, {
        [`env/${site}/shop/__init__.py`]: 'ANSWER',
        [`env/${site}/dep/__init__.py`]: 'active dependency',
        'go/pkg/mod/example.com/!shop@v1.0.0/a.go': 'ANSWER',
      });

      const wrap = async (snapshot) =>
        overlay(snapshot, [
          { path: 'src/shop/__init__.py', before: null, after: Buffer.from('broken\n') },
          { path: 'tests/test_hidden.py', before: null, after: null },
        ]);
      const env = { VIRTUAL_ENV: join(tools, 'env'), GOPATH: join(tools, 'go') };
      const run = (await sandboxesIn(root, { wrap, env, confine })).shell();
      // Unconfined, only the copy is ours to furnish.
      const seen = decoded(await run(confine ? EVERYTHING : EVERYTHING.replace('/tmp', '')));
      assert.doesNotMatch(seen, /ANSWER|test_hidden.py/);
      for (const shown of [
        'broken',
        'python dep',
        'node dep',
        ...(confine ? ['active dep'] : []),
      ]) {
        assert.ok(seen.includes(shown), shown);
      }
    });
  }
});
