import assert from 'node:assert/strict';
import { createSyntax } from '../../src/code/syntax/syntax';
import { draftOneTest } from '../../src/local-model/candidate/drafting';
import { gatherContext } from '../../src/solve/context/gather';
import { relatedTests } from '../../src/solve/context/related-tests';
import { memorySnapshot } from '../support/memory-snapshot';

/** The related test file, once the model has gone on from our start with `rest`. */
async function drafted(files: Record<string, string>, tests: string[][], rest: string) {
  const [snapshot, syntax] = [memorySnapshot(files), createSyntax()];
  const task = 'Add halve(n) beside double.';
  const gathering = { snapshot, syntax, task, targets: [], files: [], budgetTokens: 1000 };
  const statement = { task, context: await gatherContext(gathering), failures: '', unlocked: [] };
  const baseline = tests.map(
    ([file, name]) =>
      ({ id: name, name, file, unit: file, kind: 'test', status: 'passed' }) as const,
  );
  const [example] = await relatedTests(statement, { snapshot, syntax, baseline });
  const ask = async ({ start }) => ({ text: start + rest });

  const author = draftOneTest({ statement, syntax, ask, testbed: { snapshot } } as never, example);
  const writing = await author.write([]);
  return writing.kind === 'patch' ? String(writing.patch[0].after) : assert.fail(writing.kind);
}

describe('drafting by a small model', () => {
  it('adds one test to the class of the related one, and imports the new name', async () => {
    const old = '\n\nclass TestSums:\n    def test_double(self):\n        assert double(2) == 4\n';
    const files = {
      'shop/sums.py': 'def double(n):\n    return n * 2\n',
      'tests/test_other.py': 'import shop\n\n\ndef test_other():\n    assert shop\n',
      'tests/test_sums.py': `from shop.sums import double\n${old}`,
    };
    const tests = [
      ['tests/test_other.py', 'test_other'],
      ['tests/test_sums.py', 'TestSums::test_double'],
    ];
    const test = '_halve(self):\n        assert halve(8) == 4\n';
    assert.equal(
      await drafted(files, tests, `${test}\nprint(halve(8))\n`),
      `from shop.sums import double, halve\n${old}\n    def test${test}`,
    );
  });

  it('does the same in JavaScript', async () => {
    const old = "require('../sums');\n\ntest('doubles', () => {\n  equal(double(2), 4);\n});\n";
    const files = {
      'sums.js': 'function double(n) {\n  return n * 2;\n}\n',
      'test/sums.test.js': `const { double } = ${old}`,
    };
    const test = "halves', () => {\n  equal(halve(8), 4);\n});\n";
    assert.equal(
      await drafted(files, [['test/sums.test.js', 'doubles']], test),
      `const { double, halve } = ${old}\ntest('${test}`,
    );
  });
});
