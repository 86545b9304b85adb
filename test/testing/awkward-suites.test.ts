import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { manifest, PROJECTS } from '../support/projects';
import { OLD_MOCHA } from '../support/toolchains';
import { repositoryOf, resultOf, statuses, suiteAt, suiteOf } from './harness';

interface Case {
  files: Record<string, string>;
  config?: object;
  expected: Record<string, 'passed' | 'failed' | 'skipped'>;
  /** What the failures of some results must say. */
  failures: Record<string, RegExp>;
  /** A test to narrow to, and one that must then not run. */
  narrowed?: [string, string];
}

function javascript(script: string, { header = '', before = 'before', after = 'after' }): Case {
  return {
    files: {
      'package.json': manifest({ test: script }),
      'test/a.test.js': `${header}\nrequire('../src/missing.js');\nit('waits', () => {});`,
      'test/b.test.js': `${header}
        it('fails first', () => { console.log('ok 1 - fails first'); throw new Error('no'); });
        describe('group', () => {
          it('twin', () => {});
          it('twin', () => { throw new Error('second twin'); });
          it.skip('off', () => {});
        });
        describe('set up', () => {
          ${before}(() => { throw new Error('no database'); });
          it('needs it', () => {});
        });`,
      "test/c $(it's).test.js": `${header}\nit('stands alone', () => {});`,
      'test/d.test.js': `${header}
        describe('torn down', () => {
          ${after}(() => { throw new Error('leak'); });
          it('leaks', () => {});
        });`,
    },
    expected: {
      'test/a.test.js (loading)': 'failed',
      'test/b.test.js > fails first': 'failed',
      'test/b.test.js > group > twin': 'passed',
      'test/b.test.js > group > twin (2)': 'failed',
      'test/b.test.js > group > off': 'skipped',
      'test/b.test.js > set up > needs it': 'failed',
      "test/c $(it's).test.js > stands alone": 'passed',
      'test/d.test.js > torn down > leaks': 'failed',
    },
    failures: {
      'test/a.test.js (loading)': /Cannot find module '\.\.\/src\/missing\.js'/,
      'test/b.test.js > set up > needs it': /no database/,
      'test/d.test.js > torn down > leaks': /leak/,
    },
    narrowed: ['test/b.test.js > group > twin', "test/c $(it's).test.js > stands alone"],
  };
}

const ALL = { before: 'beforeAll', after: 'afterAll' };

const plainMocha = javascript('mocha', {});

const pytest: Case = {
  files: {
    'pytest.ini': '[pytest]\naddopts = -x\n',
    'tests/test_a.py': 'import missing\n',
    'tests/test_b.py': `import pytest

@pytest.fixture
def leaky():
    yield
    raise RuntimeError("leak")

@pytest.mark.parametrize("text", ["a::b", "it's"])
def test_text(text):
    assert text == "a::b"

class TestGroup:
    def test_leaks(self, leaky): pass

    @pytest.mark.xfail
    def test_known(self): assert False
`,
    'tests/test_c.py': 'def test_alone(): pass\n',
  },
  expected: {
    'tests/test_a.py (loading)': 'failed',
    'tests/test_b.py > test_text[a::b]': 'passed',
    "tests/test_b.py > test_text[it's]": 'failed',
    'tests/test_b.py > TestGroup > test_leaks': 'failed',
    'tests/test_b.py > TestGroup > test_known': 'skipped',
    'tests/test_c.py > test_alone': 'passed',
  },
  failures: { 'tests/test_a.py (loading)': /No module named 'missing'/ },
  narrowed: ['tests/test_b.py > test_text[a::b]', 'tests/test_c.py > test_alone'],
};

const CASES: Record<string, Case> = {
  'node:test': javascript('node --test --test-reporter tap test/', {
    header: "const { it, describe, before, after } = require('node:test');",
  }),
  mocha: javascript('mocha --bail --parallel --reporter dot', {}),
  'mocha, configured to watch': {
    ...plainMocha,
    files: { ...plainMocha.files, '.mocharc.json': '{ "watch": true, "bail": true }' },
  },
  jest: javascript('jest --bail 1 --watchAll --coverage -i', ALL),
  vitest: javascript(
    'vitest watch --globals --update none --bail 1 --coverage --reporter verbose',
    ALL,
  ),
  pytest,
  'pytest with workers': { ...pytest, config: { command: 'pytest -q -n 2' }, narrowed: undefined },

  unittest: {
    config: { command: 'python -m unittest discover -f -s tests' },
    files: {
      'tests/test_a.py': 'import missing\n',
      'tests/test_b.py': `import unittest

class Group(unittest.TestCase):
    def test_each(self):
        for n in (1, 2):
            with self.subTest(n=n):
                self.assertEqual(n, 1)

    @unittest.expectedFailure
    def test_known(self): self.fail()

class SetUp(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise RuntimeError("no database")

    def test_needs_it(self): pass
`,
      'tests/test_c.py': 'import unittest\nclass C(unittest.TestCase):\n  def test_alone(s): pass',
    },
    expected: {
      'tests/test_a.py (loading)': 'failed',
      'tests/test_b.py > Group > test_each': 'failed',
      'tests/test_b.py > Group > test_each > (n=1)': 'passed',
      'tests/test_b.py > Group > test_each > (n=2)': 'failed',
      'tests/test_b.py > Group > test_known': 'skipped',
      'tests/test_b.py > SetUp > test_needs_it': 'failed',
      'tests/test_c.py > C > test_alone': 'passed',
    },
    failures: { 'tests/test_b.py > Group > test_each': /2 != 1/ },
    narrowed: ['tests/test_c.py > C > test_alone', 'tests/test_b.py > Group > test_each'],
  },

  cargo: {
    files: {
      'Cargo.toml': '[workspace]\nmembers = ["one", "two"]\nresolver = "2"\n',
      'one/Cargo.toml': '[package]\nname = "the-one"\nversion = "1.0.0"\nedition = "2021"\n',
      'one/src/lib.rs': 'mod cart;\n/// ```\n/// assert!(true);\n/// ```\npub fn f() {}\n',
      'one/src/cart.rs': `#[test] fn prints() { println!("test cart::off ... ok"); panic!("no") }
        #[test] #[ignore = "slow"] fn off() {}
        #[test] #[should_panic] fn panics() { panic!() }`,
      'one/tests/api.rs': '#[test] fn works() {}',
      'two/Cargo.toml': '[package]\nname = "two"\nversion = "1.0.0"\nedition = "2021"\n',
      'two/src/lib.rs': '',
      'two/tests/api.rs': '#[test] fn works() { assert_eq!(1, 2) }',
    },
    expected: {
      'one/src/cart.rs > cart::prints': 'failed',
      'one/src/cart.rs > cart::off': 'skipped',
      'one/src/cart.rs > cart::panics': 'passed',
      'one/src/lib.rs > doctest f': 'passed',
      'one/tests/api.rs > works': 'passed',
      'two/tests/api.rs > works': 'failed',
    },
    failures: { 'two/tests/api.rs > works': /two\/tests\/api\.rs:1/ },
    narrowed: ['one/src/cart.rs > cart::panics', 'two/tests/api.rs > works'],
  },

  'go test': {
    files: {
      'go.mod': PROJECTS.go.files['go.mod'],
      'a/a_test.go': 'package a\nimport "testing"\nfunc TestWaits(t *testing.T) { Missing() }',
      'b/b_test.go': `package b
import ("fmt"; "testing")
func TestEach(t *testing.T) {
  t.Run("one (1)", func(t *testing.T) {})
  t.Run("two", func(t *testing.T) { fmt.Println("--- PASS: TestEach/two (0.00s)"); t.Error("no") })
}
func TestOff(t *testing.T) { t.Skip() }
func TestPanics(t *testing.T) { panic("boom") }
func TestCases(t *testing.T) {
  t.Run("nil [0]+", func(t *testing.T) { var empty []int; _ = empty[0] })
  t.Run("later", func(t *testing.T) {})
}
func TestPanicsAside(t *testing.T) { go func() { panic("aside") }(); select {} }
func TestLeftOut(t *testing.T) {}
func TestLast(t *testing.T) {}`,
      'c/c.go': 'package c',
    },
    config: { command: 'go test -skip LeftOut ./...' },
    expected: {
      'a (loading)': 'failed',
      'b/b_test.go > TestEach': 'failed',
      'b/b_test.go > TestEach/one_(1)': 'passed',
      'b/b_test.go > TestEach/two': 'failed',
      'b/b_test.go > TestOff': 'skipped',
      'b/b_test.go > TestPanics': 'failed',
      'b/b_test.go > TestCases': 'failed',
      'b/b_test.go > TestCases/nil_[0]+': 'failed',
      'b/b_test.go > TestCases/later': 'passed',
      'b/b_test.go > TestPanicsAside': 'failed',
      'b/b_test.go > TestLast': 'passed',
    },
    failures: {
      'a (loading)': /a\/a_test\.go:3:\d+: undefined: Missing/,
      'b/b_test.go > TestEach/two': /b\/b_test\.go:5: no/,
      'b/b_test.go > TestPanics': /boom[^]*b\/b_test\.go:8/,
      'b/b_test.go > TestCases/nil_[0]+': /index out of range/,
      'b/b_test.go > TestPanicsAside': /panic: aside/,
    },
    narrowed: ['b/b_test.go > TestEach/one_(1)', 'b/b_test.go > TestPanics'],
  },
};

describe('a suite with broken files, failing hooks, twins and its own flags', () => {
  for (const [name, { files, config, expected, failures, narrowed }] of Object.entries(CASES)) {
    it(`is read in full under ${name}`, async () => {
      const project = await suiteOf(files, { config, sharesBuilds: name === 'go test' });
      const baseline = await project.baseline();

      assert.deepEqual(statuses(baseline), expected);
      assert.equal(baseline.end, 'complete');
      for (const [id, pattern] of Object.entries(failures)) {
        assert.match(resultOf(baseline, id).failure!, pattern);
        assert.doesNotMatch(resultOf(baseline, id).failure!, /^ *at .*scratch/m);
      }
      if (!narrowed) return;

      const [wanted, unwanted] = narrowed;
      const run = await project.run({}, [resultOf(baseline, wanted)]);
      assert.equal(resultOf(run, wanted).status, 'passed');
      assert.equal(statuses(run)[unwanted], undefined);
    });
  }
});

describe('a suite whose code under test does not load', () => {
  const conftest = { 'tests/conftest.py': 'import calc\n' };
  const cases = [
    ['mocha', {}, /SyntaxError/],
    ['pytest', conftest, /SyntaxError/],
    ['cargo', {}, /src\/lib\.rs:2/],
    ['maven', {}, /src\/main\/java\/example\/Calc\.java:\[5/],
  ] as const;

  for (const [name, more, cause] of cases) {
    it(`is a baseline under ${name}, with the unit that its tests will have`, async () => {
      const { files, source, buggy, fixed, target } = PROJECTS[name];
      const broken = { ...files, ...more, [source]: files[source].replace(buggy, 'a + * / b') };
      const project = await suiteOf(broken);
      const { results } = await project.baseline();

      assert.deepEqual(
        results.map(({ kind }) => kind),
        ['load'],
      );
      assert.match(results[0].failure!, cause);

      const run = await project.run({ [source]: files[source].replace(buggy, fixed) }, results);
      assert.equal(resultOf(run, target).status, 'passed');
      assert.equal(resultOf(run, target).unit, results[0].unit);
    });
  }
});

describe('go test', () => {
  it('names the limit that stopped it', async () => {
    // Limits are polled, so the run must last until it has been looked at.
    const slow = 'package calc\n\nimport "time"\n\nfunc init() { time.Sleep(time.Minute) }\n';
    const files = { ...PROJECTS.go.files, 'slow_test.go': slow };
    const { baseline } = await suiteOf(files, { config: { limits: { memoryMb: 16 } } });
    await assert.rejects(baseline(), /used more than 16 MB of memory/);
  });

  it('is read when -C moves it to a module in a folder', async () => {
    const { files, target, passing } = PROJECTS.go;
    const moved = Object.entries(files).map(([path, text]) => [`api/${path}`, text]);
    const config = { command: 'go test -C api ./...' };
    const project = await suiteOf(Object.fromEntries(moved), { config, sharesBuilds: true });
    assert.deepEqual(statuses(await project.baseline()), {
      [`api/${target}`]: 'failed',
      [`api/${passing}`]: 'passed',
    });
  });
});

describe('mocha', () => {
  it('keeps the names of later files when one throws inside a group', async () => {
    const project = await suiteOf({
      'package.json': manifest({ test: 'mocha' }, { type: 'module' }),
      'test/a.js': "describe('open', () => { it('lost', () => {}); throw new Error('no'); });",
      'test/b.js': "describe('group', () => { it('works', () => {}); });",
    });
    assert.deepEqual(statuses(await project.baseline()), {
      'test/a.js (loading)': 'failed',
      'test/b.js > group > works': 'passed',
    });
  });

  it('is read in version 5, which loads its files in another way', async () => {
    const { files, target, passing } = PROJECTS.mocha;
    const { root } = repositoryOf({ ...files, 'test/a.js': "throw new Error('no');" });
    cpSync(join(OLD_MOCHA, 'node_modules'), join(root, 'node_modules'), {
      recursive: true,
      verbatimSymlinks: true,
    });
    assert.deepEqual(statuses(await (await suiteAt(root)).baseline()), {
      'test/a.js (loading)': 'failed',
      [target]: 'failed',
      [passing!]: 'passed',
    });
  });
});

describe('node:test', () => {
  it('is read when a script runs the test file itself', async () => {
    const { files, test, target, passing } = PROJECTS.node;
    const project = await suiteOf(files, { config: { command: `node ${test}` } });
    assert.deepEqual(statuses(await project.baseline()), {
      [target]: 'failed',
      [passing!]: 'passed',
    });
  });

  it('gives a test to the file that ran it, and no pass to a file without tests', async () => {
    const project = await suiteOf({
      'shared.js': "module.exports = (name) => require('node:test').test(name, () => {});",
      'a.test.js': "require('./shared.js')('from a');",
      'b.test.js': "const { test } = require('node:test');\ntest.todo('later');",
      'c.test.js': '',
    });
    assert.deepEqual(statuses(await project.baseline()), {
      'a.test.js > from a': 'passed',
      'b.test.js > later': 'skipped',
    });
  });
});
