import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { manifest } from '../../support/projects';
import { temporaryFolder } from '../../support/repository';
import { block, startScriptedModel } from '../../support/scripted-model';
import { runnerEnvironment } from '../../support/toolchains';
import { BREAKING, files, RIGHT, source, test, WRONG } from './calculator';

const ONE = ['--candidates', '1', '--repairs', '0', '--no-learn'];

/** One more test file, which counts its runs outside the slot and so needs `--no-confine`. */
function withCountingTest(body) {
  const log = join(temporaryFolder(), 'runs');
  const text = `const fs = require('node:fs');
require('node:test').it('counts', () => {
  fs.appendFileSync(${JSON.stringify(log)}, '.');
  const run = fs.readFileSync(${JSON.stringify(log)}).length;
  ${body}
});
`;
  return { files: { ...files, 'test/counts.test.js': text }, runs: () => readFileSync(log).length };
}

describe('awkward suites, through grpo solve', () => {
  afterEach(closeModels);

  it('runs the whole suite once for the baseline, and once for each distinct patch that fixes a target', async () => {
    const suite = withCountingTest('');
    const user = await developer(suite.files, { candidates: [RIGHT, WRONG, RIGHT, RIGHT] });
    await user.solve('--repairs', '0', '--no-confine');
    assert.equal(suite.runs(), 2);

    await user.solve('--repairs', '0', '--no-confine');
    assert.equal(suite.runs(), 3);
  });

  for (const [when, fails, says] of [
    ['at baseline', 'run === 1', /Set aside as flaky: .*counts/],
    ['with the patch, and then without it', 'run > 1', /Set aside as flaky: .*counts/],
    ['with the patch, and only seldom without it', 'run === 2 || run === 9', /as flaky: .*counts/],
  ]) {
    it(`names a flaky test, and blames no candidate, when it fails ${when}`, async () => {
      const suite = withCountingTest(`if (${fails}) throw new Error('Unlucky.');`);
      const user = await developer(suite.files, { candidates: [RIGHT] });
      const run = await user.solve(...ONE, '--no-confine');

      assert.equal(run.verdict, 'solved');
      assert.match(run.message, says);
    });
  }

  it('does not ask for a variable on behalf of a flaky test that reads it', async () => {
    const suite = withCountingTest(`if (run <= 2) throw new Error(process.env.SHOP_MODE && '');`);
    const env = { ...process.env, SHOP_MODE: 'development' };
    const user = await developer(suite.files, { candidates: [RIGHT] }, { env });
    const run = await user.solve(...ONE, '--no-confine');

    assert.equal(run.verdict, 'solved', run.message);
    assert.match(run.message, /Set aside as flaky: .*counts/);
  });

  it("says that a second language's suite was not run, in doctor and in the verdict", async () => {
    const crate = { 'Cargo.toml': '', 'src/lib.rs': '' };
    const user = await developer({ ...files, ...crate }, { candidates: [RIGHT] });
    const notRun = /Not run: `cargo test`/;

    const { findings } = await user.json('doctor');
    assert.equal(findings.find(({ message }) => notRun.test(message)).status, 'warning');
    assert.match((await user.solve(...ONE)).message, notRun);
    assert.doesNotMatch((await user.solve(...ONE, '--test-command', 'npm test')).message, notRun);
  });

  it('leaves colours to the code under test, and reads results through them', async () => {
    const user = await developer({
      'package.json': manifest({ test: 'node tap.js' }),
      'tap.js': `const verdict = 'NO_COLOR' in process.env ? 'not ok' : 'ok';
console.log('TAP version 13\\n\\x1b[32m' + verdict + '\\x1b[0m 1 - paints\\nok 2 - dries\\n1..2');
`,
      '.grpo/config.json': JSON.stringify({ tests: { runner: 'tap' } }),
    });
    const { findings } = await user.json('doctor');
    assert.match(findings.find(({ subject }) => subject === 'tests').message, /2 passing and 0/);
  });

  it('does not call a patch solved that breaks the Go beside a larger language', async () => {
    const service = {
      'go.mod': 'module shop\n\ngo 1.19\n',
      'shop.go': 'package shop\n\nconst Open = true\n',
      'shop_test.go':
        'package shop\n\nimport "testing"\n\nfunc TestOpen(t *testing.T) {\n\tif !Open {\n\t\tt.Fail()\n\t}\n}\n',
    };
    const closing = block('shop.go', 'const Open = true', 'const Open = false');
    const user = await developer(
      { ...files, ...service, 'src/more.js': '' },
      { candidates: [RIGHT + closing] },
    );
    const { verdict, candidates } = await user.solve(...ONE);
    assert.equal(verdict, 'unsolved');
    assert.match(candidates[0].broken.join(), /TestOpen/);
  });

  for (const [where, path] of [
    ['in the whole suite', 'test/counts.test.js'],
    ['beside the target, in the narrowed run', test],
  ]) {
    it(`blames a patch that makes a steady test fail one run in three, ${where}`, async () => {
      const suite = withCountingTest('');
      const log = JSON.stringify(join(temporaryFolder(), 'calls'));
      const unlucky = `  const fs = require('node:fs');
  fs.appendFileSync(${log}, '.');
  return fs.readFileSync(${log}).length % 3 === 1 ? 0 : n / 2;`;
      const halves =
        "require('node:test').it('halves', () => require('node:assert').equal(require('../src/half.js')(8), 4));\n";
      const user = await developer(
        {
          ...suite.files,
          'src/half.js': 'module.exports = (n) => {\n  return n / 2;\n};\n',
          [path]: suite.files[path] + halves,
        },
        { candidates: [RIGHT + block('src/half.js', '  return n / 2;', unlucky)] },
      );
      const run = await user.solve(...ONE, '--no-confine');
      assert.deepEqual([run.verdict, run.candidates[0].broken], ['unsolved', [`${path} > halves`]]);
    });
  }

  it('runs the suite again for a patch that brings in chance, though it passed at first', async () => {
    const suite = withCountingTest(
      "if (run === 5 && require('../src/calc.js').add(1, 1) === 2) throw new Error('Unlucky.');",
    );
    const random = block(source, '  return a - b;', '  return a + b + 0 * Math.random();');
    const user = await developer(suite.files, { candidates: [random] });
    const run = await user.solve(...ONE, '--no-confine');
    assert.deepEqual(
      [run.verdict, run.candidates[0].broken],
      ['unsolved', ['test/counts.test.js > counts']],
    );
  });

  it('stops for a package that a target imports and nobody installed, unless the task names it', async () => {
    const importing = { ...files, [test]: `require('frozen-clock');\n${files[test]}` };
    const user = await developer(importing, { candidates: [RIGHT] });
    const run = await user.solve(...ONE);
    assert.match(run.message, /imports frozen-clock, which is not installed/);
    assert.match((await user.grpo('doctor')).stdout, /imports frozen-clock/);
    assert.equal(user.attempts().length, 0);

    await user.json('solve', 'Write frozen-clock.', ...ONE);
    assert.equal(user.attempts().length, 1);
  });

  it('does not excuse a test that failed only while the cached baseline was taken', async () => {
    const suite = withCountingTest(
      "if (run <= 2 || require('../src/calc.js').add(0, 0) === 1) throw new Error('Down.');",
    );
    const harmful = block(source, '  return a - b;', '  return a + b || 1;');
    const user = await developer(suite.files, { candidates: [harmful] });
    await user.grpo('doctor', '--no-confine');
    assert.equal(suite.runs(), 2);
    assert.equal((await user.solve(...ONE, '--no-confine')).verdict, 'unsolved');
  });

  it('judges a test whose name changes in each run by how it fares', async () => {
    const changing = `require('node:test').it('for ' + Math.random(), () => {
  require('node:assert').equal(require('../src/calc.js').double(4), 8);
});\n`;
    const own = files[test].slice(0, files[test].indexOf("it('doubles'"));
    const user = await developer(
      { ...files, [test]: own, 'test/random.test.js': changing },
      { candidates: [RIGHT] },
    );
    assert.equal(
      (await user.solve(...ONE)).message,
      'Candidate 1 fixes the target and breaks no test.',
    );
    user.recast({ candidates: [BREAKING] });
    assert.equal((await user.solve(...ONE)).verdict, 'unsolved');
  });

  it('solves a target whose name changes in each run', async () => {
    const user = await developer(
      {
        'shelf.py': 'def label(book):\n    return book[:4]\n',
        'test_shelf.py': `import uuid, pytest, shelf

@pytest.mark.parametrize("book", [str(uuid.uuid4()), str(uuid.uuid4())])
def test_label(book):
    assert shelf.label(book) == book[:8]

@pytest.mark.parametrize("book", [str(uuid.uuid4())])
def test_start(book):
    assert book.startswith(shelf.label(book))
`,
      },
      { candidates: ['8', '6'].map((n) => block('shelf.py', 'book[:4]', `book[:${n}]`)) },
      { env: runnerEnvironment() },
    );
    const run = await user.solve(...ONE, '--candidates', '2');
    assert.deepEqual([run.verdict, run.plan.targets.length, run.plan.setAside], ['solved', 2, []]);
    assert.deepEqual(run.candidates.map(({ reward }) => reward).sort(), [0, 1]);
  });

  it('does not take a case that a patch swapped in for the target under a new name', async () => {
    const user = await developer(
      {
        'package.json': files['package.json'],
        'units.js': "exports.UNITS = ['kg'];\nexports.grams = { g: 1 };\n",
        'units.test.js': `const { UNITS, grams } = require('./units.js');
for (const unit of UNITS) require('node:test').it('knows ' + unit, () => require('node:assert').ok(grams[unit]));`,
      },
      { candidates: [block('units.js', "'kg'", "'g'")] },
    );
    const run = await user.solve(...ONE, '--test-command', 'node --test');
    assert.deepEqual([run.verdict, run.candidates[0].fixed], ['unsolved', []]);
  });

  it('does not credit a patch with a target that passes by luck', async () => {
    const suite = withCountingTest("if (run !== 3) throw new Error('Unlucky.');");
    const user = await developer(suite.files, { candidates: [RIGHT] });
    assert.equal(
      (await user.solve(...ONE, '--no-confine', '--target', 'counts')).verdict,
      'unsolved',
    );
  });

  it('keeps as a target a test that fails only after another has run', async () => {
    const header = 'import unittest\nfrom cart import cart\n\nclass T(unittest.TestCase):\n';
    const user = await developer(
      {
        'cart.py': 'def cart(items=[]):\n    return items\n',
        'test_a.py': `${header}    def test_fills(self):\n        cart().append(1)\n`,
        'test_b.py': `${header}    def test_starts_empty(self):\n        self.assertEqual(cart(), [])\n`,
      },
      {
        candidates: ['items', 'list(items)'].map((value) =>
          block('cart.py', '    return items', `    return ({} or ${value})`),
        ),
      },
    );
    const run = await user.solve(
      ...ONE,
      '--candidates',
      '2',
      '--test-command',
      'python3 -m unittest',
    );
    assert.deepEqual(run.candidates.map(({ reward }) => reward).sort(), [0, 1]);
  });

  it("masks a listed file's values in what a failing test prints", async () => {
    const prints =
      "require('node:test').it('connects', () => { throw new Error(require('node:fs').readFileSync('.env', 'utf8')); });";
    const user = await developer(
      {
        ...files,
        '.gitignore': '.env\n',
        '.env': 'WORD=tulip-harbour\n',
        'test/env.test.js': prints,
      },
      { candidates: [WRONG] },
    );
    await user.solve(...ONE, '--target', 'connects', '--allow-file', '.env');
    assert.match(user.attempts()[0].text, /WORD=\[redacted\]/);
    assert.doesNotMatch(user.attempts()[0].text, /tulip/);
  });

  it('masks a value before the failure is cut short, so that no part of it is left', async () => {
    const prints =
      "require('node:test').it('connects', () => { throw new Error(require('node:fs').readFileSync('.env', 'utf8').repeat(60)); });";
    const user = await developer(
      {
        ...files,
        '.gitignore': '.env\n',
        '.env': `W="#${'tulip'.repeat(40)}"\n`,
        'test/env.test.js': prints,
      },
      { candidates: [WRONG] },
    );
    await user.solve(...ONE, '--target', 'connects', '--allow-file', '.env');
    assert.match(user.attempts()[0].text, /W="\[redacted\]"/);
    assert.doesNotMatch(user.attempts()[0].text, /tulip/);
  });

  it('finds at baseline that a test needs a local service, and offers the setting', async () => {
    const user = await developer(files, { candidates: [RIGHT] });
    user.write({
      'test/service.test.js': `require('node:test').it('reaches the service', () => fetch('${user.model.baseUrl}/models'));\n`,
    });

    const refused = await user.solve(...ONE, '--target', 'service');
    assert.deepEqual([refused.fault, user.model.requests.length], ['needs-network', 0]);
    assert.match(refused.message, /--allow-network/);

    assert.match(
      (await user.solve(...ONE)).message,
      /fixes the target.*lack of the network: .*service/,
    );
    const { plan } = await user.solve(...ONE, '--allow-network');
    assert.deepEqual([plan.passing, plan.setAside], [2, []]);

    user.write({ [source]: files[source].replace('a - b', 'a + b') });
    assert.equal((await user.json('solve', 'Explain the calculator.', ...ONE)).fault, null);

    user.configure({ tests: { network: true } });
    const overruled = await user.solve(...ONE, '--target', 'service', '--no-allow-network');
    assert.equal(overruled.fault, 'needs-network');
  });

  it('never lends the network to a failing test', async () => {
    const user = await developer(files, { candidates: [RIGHT] });
    const call = `fetch('${user.model.baseUrl}/chat/completions', { method: 'POST', body: '{"messages":[{"content":"DELETE /all-rows"}]}' })`;
    user.write({
      'test/service.test.js': `require('node:test').it('cleans up', () => ${call});\n`,
    });

    assert.match(
      (await user.grpo('doctor')).stdout,
      /need the network.*cleans up.*--allow-network/,
    );
    assert.equal((await user.solve(...ONE, '--no-allow-network')).verdict, 'solved');
    assert.ok(user.model.requests.every(({ text }) => text !== 'DELETE /all-rows'));
  });

  it('keeps as targets a mocked connection error, and a port where nothing listens for anyone', async () => {
    const user = await developer(files, { candidates: [RIGHT] });
    const closed = await startScriptedModel(() => '');
    await closed.close();
    for (const body of [
      "{ throw new Error('connect ECONNREFUSED'); }",
      `fetch('${closed.baseUrl}')`,
    ]) {
      user.write({ 'test/retry.test.js': `require('node:test').it('retries', () => ${body});\n` });
      const { plan } = await user.solve(...ONE, '--target', 'retries');
      assert.deepEqual(plan?.targets, ['test/retry.test.js > retries']);
    }
  });

  it('solves a test file that could not load', async () => {
    const user = await developer(
      {
        ...files,
        [source]: files[source].replace('a - b', 'a + b'),
        'test/half.test.js':
          "const { half } = require('../src/half.js');\nrequire('node:test').it('halves', () => require('node:assert').equal(half(8), 4));\n",
      },
      {
        candidates: [
          block('src/half.js', '', 'exports.half = (n) => n / 2;'),
          block('src/half.js', '', 'process.exit(0);'),
        ],
      },
    );
    const run = await user.solve(...ONE, '--candidates', '2');
    assert.deepEqual(run.candidates.map(({ reward }) => reward).sort(), [0, 1]);
  });

  it('ends a patch that loops for ever, and tells the model so', async () => {
    const endless = block(source, '  return a - b;', '  for (;;);');
    const user = await developer(files, { candidates: [[endless]] });
    const run = await user.solve(...ONE, '--repairs', '1', '--test-timeout', '6');

    assert.equal(run.verdict, 'unsolved');
    assert.match(user.attempts()[1].text, /endless loop/);
  });

  it('says when the tests run stale build output, and uses the build step once it is set', async () => {
    const user = await developer(
      {
        ...files,
        'package.json': manifest({ test: 'node --test' }),
        'lib/calc.js': files[source],
        [test]: files[test].replace('../src/', '../lib/'),
      },
      { candidates: [RIGHT] },
    );
    assert.match(
      (await user.solve(...ONE, '--file', source)).message,
      /do not notice changes to src\/calc.js.*"build"/,
    );

    user.configure({ tests: { build: 'cp src/calc.js lib/calc.js' } });
    assert.equal((await user.solve(...ONE, '--file', source)).verdict, 'solved');
  });

  it('judges by the check command too, and gives tests a listed ignored file but no key', async () => {
    const check = 'grep -q hunter2 .env && test -z "$OPENAI_API_KEY" && ! grep -q var src/calc.js';
    const user = await developer(
      { ...files, '.gitignore': '.env\n', '.env': 'PASSWORD=hunter2\n' },
      {
        candidates: [
          ['READ .env\nFIND PASSWORD', RIGHT],
          block(source, '  return a - b;', '  var sum = a + b;\n  return sum;'),
        ],
      },
    );
    user.configure({ tests: { check } });
    const { stdout } = await user.start(
      ['solve', 'Make add add.', ...ONE, '--candidates', '2', '--allow-file', '.env', '--json'],
      { env: { OPENAI_API_KEY: 'a-key' } },
    );
    const { candidates, plan } = JSON.parse(stdout);

    assert.equal(plan.passing, 1);
    assert.deepEqual(candidates.map(({ broken }) => broken.length).sort(), [0, 1]);
    assert.ok(user.attempts().every(({ text }) => !text.includes('PASSWORD=')));
  });

  it("merges with the user's later edits and says so, or stops", async () => {
    const user = await developer(files, { candidates: [RIGHT] });
    await user.solve(...ONE);

    const clashing = files[source].replace('a - b', 'b - a');
    user.write({ [source]: clashing });
    assert.deepEqual([(await user.json('apply')).fault, user.read(source)], ['conflict', clashing]);

    user.write({ [source]: `${files[source]}// Mine.\n` });
    assert.match((await user.grpo('apply')).stdout, /merged result is untested/);
    assert.match(user.read(source), /a \+ b[^]*Mine/);
  });
});
