import assert from 'node:assert/strict';
import type { Definition } from '../../../src/code/syntax/definition';
import { changes, fenced, lines, refusal } from './respond';

const PYTHON = `import os


# Adds.
@cache
def add(a, b):
    return a - b


def half(a):
    return a / 2


class Cart:
    rate = 2

    def total(self):
        return 0

    def name(self):
        return os.name
`;

const SCRIPT = `const { round } = require('./math');

/** Adds. */
function add(a, b) {
  return a - b;
}

class Cart {
  total() {
    return 0;
  }

  size() {
    return round(1);
  }
}

module.exports = { add, Cart };
`;

const GO = `package m

import (
\t"fmt"
\t"strings"
)

func (c *Cart) Name() string {
\treturn fmt.Sprint(1)
}

func Name() string {
\treturn strings.ToLower("")
}
`;

const RUST = `impl Cart {
    /// The sum.
    #[inline]
    pub fn total(&self) -> u32 {
        0
    }
}
`;

const JAVA = `class Cart {
    int add(int a) {
        return 0;
    }

    int add(long a) {
        return 1;
    }
}
`;

const FILES = { 'a.py': PYTHON, 'a.js': SCRIPT, 'a.go': GO, 'a.rs': RUST, 'A.java': JAVA };
type Path = keyof typeof FILES;

const ADD = 'def add(a, b):\n    return a + b\n';
const ADD_SCRIPT = 'function add(a, b) {\n  return a + b;\n}\n';

const named = (name: string, parent?: string) => ({ name, parent }) as Definition;

/** Expects the code to change the file by exactly these replacements. */
async function expectChange(path: Path, code: string, swaps: string[][], rewriting?: Definition) {
  const expected = swaps.reduce((text, [from, to]) => text.replace(from, to), FILES[path]);
  assert.deepEqual(await changes(FILES, `${path}\n${fenced(code)}`, { rewriting }), {
    [path]: expected,
  });
}

describe('a fenced definition', () => {
  const cases: Record<string, [Path, string, ...string[][]]> = {
    'keeps the comment and decorators': ['a.py', ADD, ['a - b', 'a + b']],
    'brings its own comment and decorators': [
      'a.py',
      `# Sums.\n@fast\n${ADD}`,
      ['# Adds.\n@cache', '# Sums.\n@fast'],
      ['a - b', 'a + b'],
    ],
    'is indented into its class, but not inside a string': [
      'a.py',
      'def total(self):\n  return """a\nb"""\n',
      ['return 0', 'return """a\nb"""'],
    ],
    'may come in part of its class': [
      'a.py',
      'class Cart:\n    def total(self):\n        return 1\n\n    def tax(self):\n        return 2\n',
      ['return 0\n', 'return 1\n\n    def tax(self):\n        return 2\n'],
    ],
    'brings an import and a new function': [
      'a.py',
      'import math\n\ndef one():\n    return 1\n\ndef half(a):\n    return one()\n',
      ['import os\n', 'import os\nimport math\n'],
      [
        'def half(a):\n    return a / 2',
        'def one():\n    return 1\n\n\ndef half(a):\n    return one()',
      ],
    ],
    'is a method without its class': [
      'a.js',
      'total() {\n    return 5;\n}\n',
      ['return 0', 'return 5'],
    ],
    'widens an import': [
      'a.js',
      `const { floor, round } = require('./math');\n${ADD_SCRIPT}`,
      ['{ round }', '{ floor, round }'],
      ['a - b', 'a + b'],
    ],
    'is new, and exported': [
      'a.js',
      'function one() {\n  return 1;\n}\nmodule.exports = { add, one, Cart };\n',
      [
        '\nmodule.exports = { add,',
        '\nfunction one() {\n  return 1;\n}\n\nmodule.exports = { add, one,',
      ],
    ],
    'is told from a namesake by its receiver, and takes tabs': [
      'a.go',
      'package m\n\nimport "os"\n\nfunc (c *Cart) Name() string {\n    return os.Args[0]\n}\n',
      ['"fmt"\n', '"fmt"\n\t"os"\n'],
      ['fmt.Sprint(1)', 'os.Args[0]'],
    ],
    'keeps pub and attributes': ['a.rs', 'fn total(&self) -> u32 {\n    7\n}\n', ['  0', '  7']],
    'is told from an overload': ['A.java', 'int add(long a) {\n    return 9;\n}\n', ['n 1', 'n 9']],
  };
  for (const [name, [path, code, ...swaps]] of Object.entries(cases)) {
    it(name, () => expectChange(path, code, swaps));
  }

  it('keeps export, and the line endings', async () => {
    const file = 'export function add(a, b) {\r\n  return a - b;\r\n}\r\nexport const x = 1;';
    assert.deepEqual(await changes({ 'a.ts': file }, fenced(ADD_SCRIPT)), {
      'a.ts': file.replace('-', '+'),
    });
  });

  it('replaces the only function of a file that was seen in part', async () => {
    const files = { 'a.py': ADD.replace('+', '-') };
    const reply = `a.py\n${fenced(ADD)}`;
    assert.deepEqual(await changes(files, reply, { excerpted: ['a.py'] }), { 'a.py': ADD });
  });

  it('goes into the class that it was asked for, among namesakes', async () => {
    const method = '    def f(self):\n        return 0\n';
    const files = { 'a.py': `class A:\n${method}class B:\n${method}` };
    const reply = `a.py\n${fenced(method.replace('0', '1'))}`;
    assert.match(await refusal(files, reply), /A.f at line 2, B.f at line 5/);
    assert.deepEqual(await changes(files, reply, { rewriting: named('f', 'B') }), {
      'a.py': files['a.py'].replace(/0\n$/, '1\n'),
    });
  });

  it('is refused where it could be meant for two places', async () => {
    assert.match(
      await refusal({ 'a.js': SCRIPT, 'b.js': SCRIPT }, fenced(ADD_SCRIPT)),
      /a.js, b.js/,
    );
    const overload = `A.java\n${fenced('int add(short a) {\n    return 9;\n}\n')}`;
    assert.match(await refusal(FILES, overload), /line 2, Cart.add at line 6/);
  });

  it('is refused with a statement that has no place', async () => {
    assert.match(await refusal(FILES, `a.py\n${fenced(`os.chdir('x')\n${ADD}`)}`), /os.chdir/);
    assert.match(await refusal(FILES, `a.js\n${fenced('  return a + b;\n')}`), /neither/);
  });
});

describe('what a small model adds after the function', () => {
  const python = `${ADD}\n# Example\nresult = add(1, 2)\nprint(result)\n\nimport unittest\n\ndef test_add():\n    assert add(1, 2) == 3\n\ndef half(a):\n    pass\n\nif __name__ == '__main__':\n    test_add()\n`;
  const script = `${ADD_SCRIPT}\nconst sum = add(1, 2);\nconsole.log(sum);\n\nmodule.exports = add;\n`;
  const fix = [['a - b', 'a + b']];

  for (const rewriting of [named('add'), undefined]) {
    it(`is left out of a reply that we ${rewriting ? 'started' : 'did not start'}`, async () => {
      await expectChange('a.py', python, fix, rewriting);
      await expectChange('a.js', script, fix, rewriting);
      await expectChange('a.js', `${ADD_SCRIPT}module.exports = add;\n`, fix, rewriting);
    });

    it(`is left out of a one-function file that we ${rewriting ? 'started' : 'did not start'}`, async () => {
      const files = { 'a.js': `${ADD_SCRIPT.replace('+', '-')}module.exports = { add };\n` };
      assert.deepEqual(await changes(files, `a.js\n${fenced(script)}`, { rewriting }), {
        'a.js': files['a.js'].replace('-', '+'),
      });
    });
  }

  it('is left out when it copies another function, but kept when it is called', () =>
    expectChange(
      'a.py',
      'def add(a, b):\n    return plus(a, b)\n\ndef half(a):\n    pass\n\ndef plus(a, b):\n    return a + b\n\ndef add(a):\n    pass\n',
      [['a - b\n', 'plus(a, b)\n\n\ndef plus(a, b):\n    return a + b\n']],
      named('add'),
    ));

  it('is left out after a method', () =>
    expectChange(
      'a.js',
      '  total() {\n    const sum = 5;\n    return sum;\n  }\n}\n\nconsole.log(new Cart().total());\n',
      [['return 0', 'const sum = 5;\n    return sum']],
      named('total', 'Cart'),
    ));
});

describe('a whole file', () => {
  it('may change what lies between the definitions, and remove one', async () => {
    const swaps = [
      ['/** Adds. */\nfunction add(a, b) {\n  return a - b;\n}\n\n', ''],
      ['{ add, Cart }', '{ Cart }'],
    ];
    await expectChange('a.js', SCRIPT.replace(swaps[0][0], '').replace('add, ', ''), swaps);
    await expectChange('a.js', SCRIPT.replace('./math', './maths'), [['./math', './maths']]);
  });

  it('does not drop the definitions that it leaves out', () =>
    expectChange('a.py', `import os\n\n${ADD}`, [['a - b', 'a + b']]));

  it('is refused when it drops most of the original', async () => {
    const files = { 'a.yml': lines('a: 1', 'b: 2', 'c: 3', 'd: 4', 'e: 5', 'f: 6') };
    assert.match(await refusal(files, `a.yml\n${fenced('b: 3\n')}`), /drop 5 of its 6 lines/);
  });

  it('is refused for a file that was seen only in part', async () => {
    const reply = `a.js\n${fenced(SCRIPT.replace('a - b', 'a + b'))}`;
    assert.match(await refusal(FILES, reply, { excerpted: ['a.js'] }), /only part/);
  });
});
