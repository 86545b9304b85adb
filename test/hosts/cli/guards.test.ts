import assert from 'node:assert/strict';
import { delimiter, resolve } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { manifest } from '../../support/projects';
import { block } from '../../support/scripted-model';
import { files, source, target } from './calculator';

const ONE = ['--candidates', '1', '--repairs', '0', '--no-learn'];

describe('what passed before, through grpo solve', () => {
  afterEach(closeModels);

  it('guards the passing subtests of a method that has a red one', async () => {
    const fix = block('calc.py', '    return a - b', '    return a + b');
    const user = await developer(
      {
        'calc.py': 'def add(a, b):\n    return a - b\n\ndef half(n):\n    return n // 2\n',
        'test_calc.py': `import unittest
from calc import add, half

class Calc(unittest.TestCase):
    def test_add(self):
        self.assertEqual(add(2, 3), 5)

    def test_half(self):
        for n in (1, 2, 4):
            with self.subTest(n=n):
                self.assertEqual(half(n) * 2, n)
`,
      },
      { candidates: [fix, fix + block('calc.py', '    return n // 2', '    return n')] },
    );
    const run = await user.solve(
      ...ONE,
      '--candidates',
      '2',
      '--test-command',
      'python3 -m unittest',
    );
    assert.deepEqual(run.candidates.map(({ reward, broken }) => [reward, broken.length]).sort(), [
      [0.1, 2],
      [1, 0],
    ]);
  });

  it('holds a new lint finding against a patch, and no old one, behind a red test', async () => {
    const PATH = [resolve('node_modules/.bin'), process.env.PATH].join(delimiter);
    const sloppy = block(source, '  return a - b;', '  debugger;\n  return a + b;');
    const tidy = block(source, '  debugger;\n  return a + b;', '  return a + b;');
    const user = await developer(
      {
        ...files,
        'package.json': manifest({ test: 'sh ci.sh' }),
        'ci.sh': 'set -e\nnode --test\neslint src\n',
        'eslint.config.js': "module.exports = [{ rules: { 'no-debugger': 'error' } }];\n",
        'src/old.js': 'debugger;\n',
        'test/other.test.js':
          "require('node:test').it('is red', () => { throw new Error('no'); });",
      },
      { candidates: [[sloppy, tidy]] },
      { env: { ...process.env, PATH } },
    );
    const run = await user.solve(...ONE, '--repairs', '1');

    assert.deepEqual([run.verdict, run.plan.targets], ['solved', [target]]);
    const told = user.attempts()[1].body.messages.at(-1).content;
    assert.match(told, /add 1 finding[^]*src\/calc\.js:\d+.*no-debugger/);
    assert.doesNotMatch(told, /old\.js/);
  });
});
