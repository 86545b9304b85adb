import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { estimateTokens } from '../../../src/base/text/text';
import { createSyntax } from '../../../src/code/syntax/syntax';
import { DEFAULT_CONFIG } from '../../../src/library/config';
import { profileOf } from '../../../src/models/settings';
import { gatherContext } from '../../../src/solve/context/gather';
import { readGuides } from '../../../src/solve/context/guides';
import { mapOf } from '../../../src/solve/context/map';
import { writeStatement } from '../../../src/solve/statement';
import { oneTestCommand } from '../../../src/testing/one-test';
import { openWorkspace } from '../../../src/workspace/workspace';
import { memorySnapshot } from '../../support/memory-snapshot';
import { makeRepository, temporaryFolder, writeFiles } from '../../support/repository';
import { planned } from '../../testing/planned';

describe('guides', () => {
  async function guidesOf(files: Record<string, string>, links: Record<string, string> = {}) {
    const outside = temporaryFolder();
    writeFiles(outside, { 'outside.md': 'Outside.' });
    const { root } = makeRepository(files, join(outside, 'project'));
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path));
    const workspace = openWorkspace({ root, cacheFolder: temporaryFolder(), env: process.env });
    const snapshot = await workspace.snapshot({});
    const guides = await readGuides(snapshot, ['src/cart/total.js'], []).finally(snapshot.close);
    return guides.map(({ path }) => path);
  }

  it('are found behind links, imports and .gitignore, and each is given once', async () => {
    const files = {
      '.gitignore': '*.local.md\nsrc/AGENTS.md\n',
      'docs/agents.md': 'See @style.md, and not `@span.md` or me@mail.md.\n```\n@block.md\n```\n',
      'docs/style.md': 'Back to @agents.md, on to @../package.json and @my\\ notes.local.md',
      'docs/my notes.local.md': 'Notes.',
      ...{ 'docs/span.md': 'Span.', 'docs/mail.md': 'Mail.', 'docs/block.md': 'Block.' },
      'package.json': '{}',
      'CLAUDE.local.md': 'Mine.',
      'src/AGENTS.md': 'Ignored.',
      'src/cart/CLAUDE.md': 'Nested.',
    };
    assert.deepEqual(
      await guidesOf(files, { 'AGENTS.md': 'docs/agents.md', 'CLAUDE.md': 'AGENTS.md' }),
      [
        ...['docs/agents.md', 'docs/style.md', 'package.json', 'docs/my notes.local.md'],
        ...['CLAUDE.local.md', 'src/AGENTS.md', 'src/cart/CLAUDE.md'],
      ],
    );
  });

  it('never lead to a secret, out of the repository, or to what was learned', async () => {
    const hidden = ['.env', 'database.yml', '.grpo/lessons/a.md', '.claude/rules/grpo-a.md'];
    const targets = [...hidden, '../outside.md', '.git/HEAD'];
    const links = Object.fromEntries(targets.map((target, index) => [`link${index}.md`, target]));
    const files = {
      ...Object.fromEntries(hidden.map((path) => [path, `The text of ${path}`])),
      '.gitignore': 'database.yml\n.grpo\n',
      'src/a.js': '',
      'AGENTS.md': [...targets, ...Object.keys(links)].map((path) => `@${path}`).join('\n'),
    };
    const linkedGuides = { 'CLAUDE.md': '.env', 'src/AGENTS.md': '../../outside.md' };
    assert.deepEqual(await guidesOf(files, { ...links, ...linkedGuides }), ['AGENTS.md']);
  });

  it("come whole outside the code's budget, and are cut only for the window", async () => {
    const text = 'Keep every function short.\n'.repeat(1000);
    const snapshot = memorySnapshot({ 'AGENTS.md': text, 'a.js': 'function total() {}\n' });
    const options = { snapshot, syntax: createSyntax(), task: 'total', targets: [], files: [] };

    const wide = await gatherContext({ ...options, budgetTokens: 500, roomTokens: 16_000 });
    assert.deepEqual(wide.guides, [{ path: 'AGENTS.md', text }]);
    const narrow = await gatherContext({ ...options, budgetTokens: 500, roomTokens: 3000 });
    assert.equal(narrow.guides[0].isCut, true);
    assert.deepEqual(narrow.files, wide.files);
  });
});

describe('the map', () => {
  it('names every file of a small repository', () => {
    const paths = ['README.md', 'src/main/shop/Cart.java', 'src/main/shop/Tax.java', 'test/a.js'];
    assert.equal(
      mapOf(paths, { likely: [], tokens: 700 }),
      './: README.md src/main/shop/(2) test/(1)\nsrc/main/shop/: Cart.java Tax.java\ntest/: a.js',
    );
  });

  it('stays short at 50,000 files, and leads down to the likely one', () => {
    const paths = Array.from(
      { length: 50_000 },
      (_, n) => `packages/package${n % 200}/src/part${n % 7}/file${n}.ts`,
    );
    const map = mapOf(paths, { likely: [paths[49_999]], tokens: 700 });
    assert.ok(estimateTokens(map) <= 700);
    assert.match(map, /^packages\/: .* package199\/src\/\(250\).* and 170 more$/m);
    assert.match(map, /^packages\/package199\/src\/part5\/: .*file49999\.ts/m);
  });
});

describe('the command for one test', () => {
  const python = ['tests/test_a.py', 'TestA > test_b > (n=1)'];
  const cases = [
    [
      "TZ=UTC mocha -r test/setup.js --exit 'test/**/*.js' --timeout 50",
      ['test/a.js', 'cart > adds $1'],
      String.raw`TZ=UTC mocha -r test/setup.js --exit --timeout 50 test/a.js --grep 'cart adds \$1'`,
    ],
    [
      'cd web && vitest run src',
      ['web/src/a.test.ts', 'adds'],
      'cd web && vitest --run src/a.test.ts -t adds',
    ],
    ['jest && pytest -q tests -n 2', python, 'pytest -q -n 2 tests/test_a.py::TestA::test_b'],
    ['python -m unittest', python, 'python -m unittest tests.test_a.TestA.test_b'],
    [
      'go test -tags x ./...',
      ['shop/cart', 'TestAdd/empty'],
      "go test -tags x -run '^TestAdd$' ./shop/cart",
    ],
  ] as const;

  for (const [command, [unit, name], expected] of cases) {
    it(`keeps the options of ${command}`, async () => {
      const { plan } = await planned({ [unit]: '' }, { command });
      const test = { id: name, kind: 'test', status: 'passed', unit, name } as const;
      assert.equal(oneTestCommand(plan, test), expected);
    });
  }
});

describe('the likely code', () => {
  it('is short when only the words of the task point to it, and whole when the user names it', async () => {
    const text = Array.from(
      { length: 400 },
      (_, index) => `function price${index}(cart) {\n  return cart.total * ${index};\n}\n`,
    ).join('\n');
    const snapshot = memorySnapshot({ 'prices.js': text });
    const suite = { summary: { commands: [] }, commandFor: () => undefined };
    const testbed = { snapshot, suite, baseline: { run: { results: [] } }, targets: [] };
    const options = {
      testbed,
      syntax: createSyntax(),
      profile: profileOf({}, 200_000),
      config: DEFAULT_CONFIG,
    };
    const shown = async (files: string[]) => {
      const request = { task: 'Round the cart total in prices.js', files };
      return (await writeStatement({ ...options, request })).context.files[0].text;
    };

    assert.equal(await shown(['prices.js']), text);
    assert.ok(estimateTokens(text) > 4000 && estimateTokens(await shown([])) <= 4000);
  });
});
