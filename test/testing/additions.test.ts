import assert from 'node:assert/strict';
import { onlyAdds } from '../../src/testing/protection/additions';

const FILES = {
  'test_log.py': `from log import info


class TestLog:
    def test_info(self):
        for text in ["a", "b"]:
            assert info(text)
        assert info("c")
`,
  'log.test.js': `import { info } from './log';

test('info', () => {
  expect(info('a')).toBe('a');
});
`,
  'test_sum.py': `from sums import (
    add, mean,
)


def test_add():
    assertEqual(
        add(40, 2),
        42,
    )
`,
  'cases.sql': 'SELECT 1\nSELECT 2',
};

describe('adding to a test file', () => {
  for (const [name, path, old, edited, isAddition] of [
    ['a test', 'test_log.py', /$/, '\n    def test_warn(self):\n        assert warn("{")\n', true],
    ['an assertion', 'test_log.py', /$/, '        assert info("return")\n', true],
    [
      'a name in an import',
      'test_log.py',
      'import info',
      'import (\n    info,\n    warn,\n)',
      true,
    ],
    [
      'a helper that returns',
      'test_log.py',
      /$/,
      '\n\ndef make():\n    if x:\n        return 1\n',
      true,
    ],
    [
      'the same name in a new class',
      'test_log.py',
      /$/,
      '\nclass B:\n    def test_info(self):\n        pass\n',
      true,
    ],
    [
      'a test before the old',
      'log.test.js',
      "test('info'",
      "test('w', async () => {\n  return expect(/\\{/);\n});\n\n$&",
      true,
    ],
    ['a row', 'cases.sql', /$/, '\nSELECT {', true],
    ['a name in a long import', 'test_sum.py', 'add, mean', 'add, half, mean', true],
    ['a changed number on a line of its own', 'test_sum.py', '42,', '43,', false],
    ['a changed assertion', 'log.test.js', "toBe('a')", "toBe('a' + '')", false],
    ['a removed assertion', 'test_log.py', '        assert info("c")\n', '', false],
    ['another module in an import', 'test_log.py', 'from log', 'from fake', false],
    ['an early return', 'log.test.js', '  expect', '  if (process) return;\n$&', false],
    ['a way past a loop', 'test_log.py', '            assert', '            continue\n$&', false],
    [
      'a block around old lines',
      'log.test.js',
      / {2}expect.*\n/,
      '  try {\n$&  } catch {}\n',
      false,
    ],
    ['a comment around old lines', 'log.test.js', / {2}expect.*\n/, '/*\n$&*/\n', false],
    [
      'a string around old lines',
      'test_log.py',
      '        assert info("c")\n',
      '        """\n$&        """\n',
      false,
    ],
    [
      'a second test of one name',
      'test_log.py',
      /$/,
      '\n    def test_info(self):\n        pass\n',
      false,
    ],
  ]) {
    it(`${name} is ${isAddition ? 'an' : 'no'} addition`, () => {
      const before = FILES[path];
      assert.equal(onlyAdds(path, { before, after: before.replace(old, edited) }), isAddition);
    });
  }
});
