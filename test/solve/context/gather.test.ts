import assert from 'node:assert/strict';
import { estimateTokens } from '../../../src/base/text/text';
import { createSyntax } from '../../../src/code/syntax/syntax';
import type { Context } from '../../../src/solve/context/context';
import { gatherContext } from '../../../src/solve/context/gather';
import type { TestResult } from '../../../src/testing/test-run';
import { memorySnapshot } from '../../support/memory-snapshot';

type Files = Parameters<typeof memorySnapshot>[0];
type Options = Partial<Parameters<typeof gatherContext>[0]>;

function gather(files: Files, options: Options = {}) {
  const defaults = { task: 'Make it pass', targets: [], files: [], budgetTokens: 12_000 };
  return gatherContext({
    snapshot: memorySnapshot(files),
    syntax: createSyntax(),
    ...defaults,
    ...options,
  });
}

const failing = (unit: string, name: string, more: Partial<TestResult> = {}): TestResult[] => [
  { id: `${unit} > ${name}`, kind: 'test', status: 'failed', unit, name, ...more },
];
const pathsIn = ({ files }: Context) => files.map(({ path }) => path);
const likelyFunctionsIn = ({ likelyFunctions }: Context) =>
  likelyFunctions.map(({ definition }) => definition.name);
const fileIn = ({ files }: Context, path: string) => files.find((file) => file.path === path)!;
const repeat = (times: number, make: (index: number) => string) =>
  Array.from({ length: times }, (_, index) => make(index)).join('\n');

const filler = repeat(150, (n) => `export function other${n}(a) {\n  return a * ${n};\n}\n`);
const shop = {
  'src/index.ts': "export * from './cart';\nexport * from './mail';\n",
  'src/cart.ts':
    "import { toCents } from './money.js';\n\nexport function total(items) {\n  return toCents(items);\n}\n",
  'src/money.ts': 'export function toCents(price) {\n  return price * 10;\n}\n',
  'src/mail.ts': 'export function sendReceipt() {\n  return "posted";\n}\n',
  'test/shop.test.ts':
    "import { total } from '../src';\n\ndescribe('shop', () => {\n  it('sums', () => {\n    equal(total(1), 100);\n  });\n});\n",
};
const targets = failing('test/shop.test.ts', 'shop > sums');

describe('gatherContext', () => {
  describe('finds the code', () => {
    it('through an index file and the calls that follow, and pads with nothing', async () => {
      const context = await gather(shop, { targets });
      assert.deepEqual(pathsIn(context), ['src/cart.ts', 'src/money.ts', 'test/shop.test.ts']);
      assert.deepEqual(likelyFunctionsIn(context), ['total', 'toCents']);
      assert.ok(
        context.files.every(({ path, text, extent }) => extent === 'whole' && text === shop[path]),
      );
    });

    it('in the innermost frame of a stack trace', async () => {
      const failure =
        'TypeError\n at src/money.ts:2:3\n at src/cart.ts:4:9\n at node_modules/x/src/mail.ts:1:1';
      const context = await gather(shop, { targets: [{ ...targets[0], failure }] });
      assert.deepEqual(likelyFunctionsIn(context), ['toCents', 'total']);
      assert.equal(fileIn(context, 'src/money.ts').reason, 'in a stack trace');
    });

    it('that an unwritten function will need, from the imports that its file does not use', async () => {
      const files = {
        'shop/cart.py':
          'from shop import money\n\n\ndef total(items):\n    raise NotImplementedError\n',
        'shop/money.py': 'def to_cents(price):\n    return price * 100\n',
      };
      const context = await gather(files, { task: 'Implement `total`.' });
      assert.deepEqual(pathsIn(context), ['shop/cart.py', 'shop/money.py']);
      assert.deepEqual(likelyFunctionsIn(context), ['total']);

      const forSmall = await gather(files, { task: 'Implement `total`.', smallModel: true });
      assert.deepEqual(pathsIn(forSmall), ['shop/cart.py']);
    });

    it('for an unwritten function, though its test file leads to more files than are read', async () => {
      const names = Array.from({ length: 70 }, (_, n) => `job${n}`);
      const fileOf = (name) =>
        `const shop = require('./shop');\n\nfunction ${name}() {\n  // TODO\n}\n`;
      const testOf = (name) =>
        `test('${name}', () => {\n  require('../src/${name}').${name}();\n});\n`;
      const files = {
        ...Object.fromEntries(names.map((name) => [`src/${name}.js`, fileOf(name)])),
        'src/shop.js': 'function toCents(price) {\n  return price * 100;\n}\n',
        'test/all.test.js': names.map(testOf).join(''),
      };
      const context = await gather(files, { targets: failing('test/all.test.js', 'job7') });
      assert.ok(pathsIn(context).includes('src/shop.js'));
    });

    it("by the task's words when there is no target", async () => {
      const context = await gather(shop, { task: 'Receipts should be sent twice' });
      assert.deepEqual(pathsIn(context), ['src/mail.ts']);
    });

    it('behind a default import with a name of its own', async () => {
      const files = {
        'lib/a.js': 'function other() {}\nfunction total() {}\nmodule.exports = total;\n',
        'test/b.js': "const sum = require('../lib/a');\ntest('sums', () => {\n  sum();\n});\n",
      };
      const context = await gather(files, { targets: failing('test/b.js', 'sums') });
      assert.deepEqual(likelyFunctionsIn(context), ['total']);
    });

    it('at the top of the tree when there is no clue at all', async () => {
      const context = await gather(shop, { targets: failing('.', 'make', { kind: 'command' }) });
      assert.ok(pathsIn(context).includes('src/cart.ts'));
    });

    it('in the selection', async () => {
      const focus = { path: 'src/mail.ts', selection: { startLine: 2, endLine: 2 } };
      assert.equal(likelyFunctionsIn(await gather(shop, { targets, focus }))[0], 'sendReceipt');
    });

    it('in the output of a command that gives only an exit code', async () => {
      const failure = 'not ok\n  at test/shop.test.ts:5:5';
      const context = await gather(shop, {
        targets: failing('.', 'make test', { kind: 'command', failure }),
      });
      assert.equal(likelyFunctionsIn(context)[0], 'total');
    });

    it('for a test that imports what does not exist yet', async () => {
      const files = {
        'src/shop/__init__.py': '',
        'src/shop/prices.py': 'def net(price):\n    return price\n',
        'tests/test_new.py':
          'from shop.prices import gross\n\ndef test_it():\n    assert gross(1)\n',
      };
      const failure = "tests/test_new.py:1: in <module>\nImportError: cannot import name 'gross'";
      const context = await gather(files, {
        targets: failing('tests/test_new.py', 'loads', { kind: 'load', failure }),
      });
      assert.deepEqual(pathsIn(context), ['src/shop/prices.py', 'tests/test_new.py']);
    });

    const languages: Record<string, [unit: string, name: string, files: Files]> = {
      Go: [
        'cart',
        'TestSums/empty',
        {
          'cart/a.go':
            'package cart\n\nfunc (c Cart) Total() int {\n\treturn 0\n}\n\nfunc Other() {}\n',
          'cart/b_test.go': 'package cart\n\nfunc TestSums(t *testing.T) {\n\tc.Total()\n}\n',
        },
      ],
      Rust: [
        '.',
        'tests::sums',
        {
          'src/lib.rs':
            'fn other() {}\nfn total() {}\n\nmod tests {\n    #[test]\n    fn sums() {\n        total();\n    }\n}\n',
        },
      ],
      Java: [
        '.',
        'shop.BuyingTest > sums',
        {
          'src/main/java/shop/Cart.java': 'class Cart {\n  int total() {\n    return 0;\n  }\n}\n',
          'src/test/java/shop/BuyingTest.java':
            'class BuyingTest {\n  void sums() {\n    new Cart().total();\n  }\n}\n',
        },
      ],
    };
    for (const [language, [unit, name, files]] of Object.entries(languages)) {
      it(`in ${language}, whose runner names no file`, async () => {
        const context = await gather(files, { targets: failing(unit, name) });
        assert.deepEqual(pathsIn(context), Object.keys(files));
        assert.deepEqual(likelyFunctionsIn(context).join().toLowerCase(), 'total');
      });
    }

    it('in a language that it cannot parse', async () => {
      const others = repeat(200, (n) => `  def other${n}\n    ${n}\n  end\n`);
      const files = {
        'lib/cart.rb': `class Cart\n${others}\n  def total\n    41\n  end\nend\n`,
        'spec/cart_spec.rb':
          "describe Cart do\n  it 'sums' do\n    expect(cart.total)\n  end\nend\n",
      };
      const context = await gather(files, {
        targets: failing('spec/cart_spec.rb', 'sums'),
        budgetTokens: 500,
      });
      assert.match(
        fileIn(context, 'lib/cart.rb').text,
        /^class Cart\n[^]*def total\n {4}41\n {2}end/,
      );
    });

    it('among thousands of files, reading few', async () => {
      const many = Array.from({ length: 3000 }, (_, n) => [
        `src/a${n}.ts`,
        `export const a${n} = 1;`,
      ]);
      const index = repeat(3000, (n) => `export * from './a${n}';`) + shop['src/index.ts'];
      const snapshot = memorySnapshot({
        ...shop,
        ...Object.fromEntries(many),
        'src/index.ts': index,
      });
      let reads = 0;
      const read = (path: string) => (reads++, snapshot.read(path));
      const context = await gather({}, { snapshot: { ...snapshot, read }, targets });
      assert.deepEqual(likelyFunctionsIn(context), ['total', 'toCents']);
      assert.ok(reads < 100, `${reads} reads`);
    });
  });

  describe('within the budget', () => {
    const big = {
      ...shop,
      'AGENTS.md': repeat(300, (n) => `Rule ${n}.`),
      'src/cart.ts': shop['src/cart.ts'].replace('export', `${filler}\nexport`),
      'test/shop.test.ts': shop['test/shop.test.ts'].replace(
        '  it(',
        `${repeat(200, (n) => `  it('passes ${n}', () => {\n    ok(${n});\n  });`)}\n  it(`,
      ),
    };

    it('shows definitions, imports and an outline of a file that does not fit', async () => {
      const cart = fileIn(await gather(big, { targets, budgetTokens: 1200 }), 'src/cart.ts');
      assert.equal(cart.extent, 'excerpt');
      assert.match(
        cart.text,
        /^import \{ toCents[^]*^\[… lines \d+-\d+ not shown: other\d+, [^]*function total/m,
      );
    });

    it('shows only the imports and the failing tests of a big test file', async () => {
      assert.equal(
        fileIn(await gather(big, { targets }), 'test/shop.test.ts').text,
        shop['test/shop.test.ts'].replace('  it(', '[… lines 4-603 not shown]\n  it('),
      );
    });

    it('shows the failing part of a function that does not fit, and does not suspect it', async () => {
      const files = {
        'a.js': `function huge() {\n${repeat(900, (n) => `  step(${n + 2});`)}\n}\n`,
      };
      const failed = failing('.', 'check', { kind: 'command', failure: 'a.js:500: wrong' });
      const context = await gather(files, { targets: failed, budgetTokens: 500 });
      assert.match(context.files[0].text, /^function huge\(\) \{\n\[…[^]*step\(500\)/);
      assert.deepEqual(context.likelyFunctions, []);
    });

    it('never passes it, keeps suspects whole, and gives the same bytes again', async () => {
      for (const budgetTokens of [150, 400, 1200, 2500, 5000]) {
        const options = { targets, roomTokens: budgetTokens };
        const context = await gather(big, options);
        const texts = [...context.guides, ...context.files].map(({ path, text }) => path + text);
        assert.ok(estimateTokens(texts.join('') + (context.map ?? '')) <= budgetTokens);
        assert.equal(likelyFunctionsIn(context)[0], 'total');
        assert.match(context.files[0].text, /function total\(items\) \{\n.*\n\}/);
        assert.deepEqual(await gather(big, options), context);
      }
    });
  });

  describe('named files', () => {
    it('are included though nothing else points at them', async () => {
      const context = await gather(
        { ...shop, 'notes.txt': 'Hello.\n' },
        { targets, files: ['notes.txt'] },
      );
      assert.equal(fileIn(context, 'notes.txt').text, 'Hello.\n');
    });

    it('are cut when too long, and leave room for the code under test', async () => {
      const options = { targets, files: ['big.js'], budgetTokens: 1200 };
      const context = await gather({ ...shop, 'big.js': filler }, options);
      assert.match(fileIn(context, 'big.js').text, /function other0/);
      assert.deepEqual(likelyFunctionsIn(context), ['total', 'toCents']);
    });

    it('are refused with the reason', async () => {
      const files = { '.env': 'A=1', 'logo.png': Buffer.from([0]) };
      const reasons = { 'gone.js': /does not exist/, '.env': /secrets/, 'logo.png': /binary/ };
      for (const [path, message] of Object.entries(reasons)) {
        await assert.rejects(gather(files, { files: [path] }), { name: 'Fault', message });
      }
    });
  });

  it('takes the guides of each folder above the chosen files, without our exports', async () => {
    const guides = {
      'AGENTS.md': 'Root.\n<!-- grpo:begin -->\nA lesson.\n<!-- grpo:end -->\n',
      'CLAUDE.md': 'Root.\n',
      'GEMINI.md': 'Second choice.\n',
      'src/CLAUDE.md': 'Source.\n',
      'docs/AGENTS.md': 'Elsewhere.\n',
    };
    assert.deepEqual((await gather({ ...shop, ...guides }, { targets })).guides, [
      { path: 'AGENTS.md', text: 'Root.\n' },
      { path: 'src/CLAUDE.md', text: 'Source.\n' },
    ]);
  });

  it('shows a notebook as its cells, however large its images', async () => {
    const image = 'iVBORw0K'.repeat(200_000);
    const cells = [
      { cell_type: 'markdown', source: `Sales ![](data:image/png;base64,${image})` },
      {
        cell_type: 'code',
        source: ['def mean(xs):\n', '    return sum(xs)'],
        outputs: [{ text: ['6\n'] }, { data: { 'image/png': image, 'text/plain': '<Figure>' } }],
      },
    ];
    const files = { 'sales.ipynb': JSON.stringify({ cells }) };
    const [shown] = (await gather(files, { task: 'Fix mean in sales.ipynb' })).files;
    assert.equal(
      shown.text,
      '# %% cell 1, markdown\nSales ![]([image])\n\n' +
        '# %% cell 2, code\ndef mean(xs):\n    return sum(xs)\n# Output:\n# 6\n# [image]\n',
    );
    // Writing the file back as it was shown would destroy it.
    assert.equal(shown.extent, 'excerpt');
  });

  it('sends no secret, lock file or generated code, whatever points at it', async () => {
    const files = {
      '.env': 'openDatabase=1',
      'package-lock.json': '"openDatabase"',
      'app.min.js': 'function openDatabase() {}',
      'packed.js': 'function openDatabase() {}'.repeat(200),
      'client.go': '// Code generated by a tool. DO NOT EDIT.\nfunc openDatabase() {}',
      'db.js': 'function openDatabase() {\n  return "postgres://shop:Hunter2!x@db.shop.io";\n}\n',
    };
    const task = `Fix openDatabase in ${Object.keys(files).join(' ')}`;
    const context = await gather(files, { task, focus: { path: '.env' } });
    assert.deepEqual(pathsIn(context), ['db.js']);
    assert.match(context.files[0].text, /shop:\[redacted\]@/);
    // Rewriting the file or the function from what was shown would destroy the password.
    assert.equal(context.files[0].extent, 'excerpt');
    assert.deepEqual(context.likelyFunctions, []);
  });
});
