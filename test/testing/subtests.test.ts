import assert from 'node:assert/strict';
import { brokenIn, fixedIn } from '../../src/testing/comparison';
import { manifest, PROJECTS } from '../support/projects';
import { statuses, suiteOf } from './harness';

/** In each project, `RED` lists which of three cases fail. Their labels repeat, or hold an address. */
const PYTHON = {
  'red.py': 'RED = [0]\n',
  'test_cases.py': `import unittest
from red import RED

class Cases(unittest.TestCase):
    def test_each(self):
        for n, thing in enumerate([object(), object(), object()]):
            with self.subTest(thing=thing):
                self.assertNotIn(n, RED)
`,
};

const FIXTURE = {
  'red.py': PYTHON['red.py'],
  'test_cases.py': `from red import RED

def test_each(subtests):
    for n in range(3):
        with subtests.test("a case"):
            assert n not in RED
`,
};

const NODE = {
  'package.json': manifest({ test: 'node --test' }),
  'red.js': 'exports.RED = [0];\n',
  'cases.test.js': `const { describe, it } = require('node:test');
describe('cases', () => it('each', async (t) => {
  for (const n of [0, 1, 2]) {
    await t.test('a case', () => require('node:assert').ok(!require('./red.js').RED.includes(n)));
  }
}));
`,
};

const GO = {
  'go.mod': PROJECTS.go.files['go.mod'],
  'red.go': 'package calc\nvar RED = []int{0}\n',
  'cases_test.go': `package calc
import ("fmt"; "slices"; "testing")
func TestEach(t *testing.T) {
  for i := 0; i < 3; i++ {
    n := i
    t.Run(fmt.Sprint(&n), func(t *testing.T) { if slices.Contains(RED, n) { t.Fail() } })
  }
}
`,
};

const { 'pom.xml': pom } = PROJECTS.maven.files;
const MAVEN = {
  'pom.xml': pom,
  'src/main/java/Red.java': 'class Red { static int[] RED = {0}; }',
  'src/test/java/CasesTest.java': `import java.util.stream.*;
import org.junit.jupiter.api.*;
class CasesTest {
  @TestFactory Stream<DynamicTest> each() {
    return Stream.of(0, 1, 2).map(n -> DynamicTest.dynamicTest("" + new Object(),
      () -> Assertions.assertTrue(IntStream.of(Red.RED).noneMatch(red -> red == n))));
  }
}
`,
};

const CASES: [string, Record<string, string>, object][] = [
  ['unittest', PYTHON, { command: 'python -m unittest' }],
  ['pytest', PYTHON, { command: 'pytest' }],
  ["pytest's own fixture, with workers", FIXTURE, { command: 'pytest -n 1' }],
  ['node:test', NODE, {}],
  ['TAP', NODE, { command: 'node --test --test-reporter=tap', runner: 'tap' }],
  ['go test', GO, {}],
  ['Maven, with reruns', MAVEN, { command: 'mvn test -Dsurefire.rerunFailingTestsCount=2' }],
];

describe('a test with subtests, one of them red', () => {
  for (const [name, files, config] of CASES) {
    it(`has the others guarded under ${name}`, async () => {
      const project = await suiteOf(files, { config, sharesBuilds: files === GO });
      const source = Object.keys(files).find((path) => /\bred\./i.test(path))!;
      const withRed = (cases: string) =>
        project.run({ [source]: files[source].replace('0', cases) });
      const { results } = await project.baseline();
      const passing = results.filter(({ status }) => status === 'passed').map(({ id }) => id);
      const failing = results.filter(({ status }) => status === 'failed');

      assert.equal(passing.length, 2, JSON.stringify(results));
      assert.deepEqual(brokenIn(await withRed('0, 1, 2'), results), passing);

      const fixed = await withRed('9');
      assert.deepEqual(Object.keys(statuses(fixed)).sort(), results.map(({ id }) => id).sort());
      assert.equal(fixedIn(fixed, failing, []).length, failing.length);
    });
  }
});
