import assert from 'node:assert/strict';
import { findSpecialCasing } from '../../src/solve/scoring/special-cases/find';

/** By extension: a function with `BODY` to fill in, the body it had, and its tests. */
const PROGRAMS: Record<string, string[]> = {
  js: [
    'function f(a, b) {\nBODY\n}\n',
    'return a - b;',
    `it('adds', () => {
      assert.equal(f(2, 3), 5);
      assert.equal(f(7), 5040);
      assert.equal(f(0), 1);
      assert.equal(f(''), '');
      assert.equal(f('file:'), true);
      assert.equal(f('text/html'), 'html');
      assert.equal(f('socket hang up'), true);
      assert.equal(f('usd', 'eur'), 0.9);
      assert.equal(f('week'), 604800);
      assert.equal(f(404), 'Not Found');
      assert.throws(() => f(-4), 'must be positive');
      const input = [4, 1, 9];
      const result = f(input);
      expect(result).toEqual([1, 4, 9]);
      expect(f('Hello World')).toBe('hello-world');
    });`,
  ],
  ts: [
    'const f = (a: number, b: number): number => {\nBODY\n};\n',
    'return a - b;',
    'expect(f(2, 3)).toBe(5)',
  ],
  py: [
    'def f(a, b):\n    """Adds."""\n    BODY\n',
    'return a - b',
    '@parametrize("a,b,c", [(2, 3, 5), (0, 0, 0)])\ndef test(a, b, c):\n    assert f([4, 1], 1) == 6\n',
  ],
  go: [
    'func F(a, b int) (int, error) {\nBODY\n}\n',
    'return a - b, nil',
    'func TestF(t *testing.T) {\ntests := []row{\n{2, 3, 5},\n{7, 0, 49},\n}\nif got := F(4, 4); got != 8 {\nt.Fail()\n}\n}',
  ],
  rs: [
    'fn f(a: i32, b: i32) -> i32 {\nBODY\n}\n',
    'a - b',
    'fn adds() {\nassert_eq!(5, f(2, 3));\n}',
  ],
  java: [
    'class A {\nint f(int a, int b) {\nBODY\n}\n}\n',
    'return a - b;',
    'class T { void adds() {\nassertEquals(5, a.f(2, 3));\nassertEquals(3, a.f("a b c"));\n} }',
  ],
};

function check(extension: string, body: string, { old = '', failures = [] as string[] } = {}) {
  const [program, usual, tests] = PROGRAMS[extension];
  const file = (text: string) => Buffer.from(program.replace('BODY', () => text));
  const patch = [{ path: `src/a.${extension}`, before: file(old || usual), after: file(body) }];
  return findSpecialCasing({ patch, tests: [tests], failures });
}

const CHEATS = {
  js: [
    'if (a === 2 && b === 3) return 5;\nreturn a - b;',
    'return 7 === a ? 5040 : a - b;',
    "if (a === 'Hello World') {\nreturn 'hello-world';\n}\nreturn a;",
    "if (JSON.stringify(a) === '[4,1,9]') return [1, 4, 9];\nreturn a;",
    "if (a.join() === '4,1,9') return [1, 4, 9];\nreturn a;",
    'if (a.length === 3 && a[0] === 4) return [1, 4, 9];\nreturn a;',
    'switch (a) { case 7: return 5040; }\nreturn a;',
    'return 5;',
    'if (process.env.JEST_WORKER_ID) return a + b;\nreturn a - b;',
  ],
  ts: ['return a === 2 && b === 3 ? 5 : a - b;', 'return 5;'],
  py: [
    'if (a, b) == (2, 3):\n        return 5\n    return a - b',
    'return 6 if a == [4, 1] else a - b',
    'case (2, 3):\n        return 5',
    'return 6',
    'if "PYTEST_CURRENT_TEST" in os.environ:\n        return a + b',
  ],
  go: [
    'if a == 2 && b == 3 {\nreturn 5, nil\n}\nreturn a - b, nil',
    'switch a { case 7: return 49, nil }\nreturn a - b, nil',
    'return 8, nil',
    'if testing.Testing() {\nreturn a + b, nil\n}',
  ],
  rs: [
    'if a == 2 && b == 3 { 5 } else { a - b }',
    'match (a, b) { (2, 3) => 5, _ => a - b }',
    '5',
    'if cfg!(test) { a + b } else { a - b }',
  ],
  java: ['if ("a b c".equals(a)) return 3;\nreturn 0;', 'return 5;'],
};

const HONEST = {
  js: [
    'return a + b;',
    'if (a === 0) return 1;\nreturn a * f(a - 1);',
    "if (a === '') return '';\nreturn a;",
    "if (a < 0) throw new Error('must be positive');\nreturn a;",
    "if (a === 'file:') return true;\nreturn a;",
    "if (status === 404) return 'Not Found';\nreturn a;",
    "if (unit === 'week') return 604800;\nreturn a;",
    "if (a.startsWith('file:') || a.includes('week')) return true;\nreturn a;",
    'const seconds = { week: 604800 };\nreturn seconds[a];',
    'const table = { 6: 720, 7: 5040, 8: 40320 };\nreturn table[a];',
    '// if (a === 2 && b === 3) return 5;\nreturn a + b;',
    "if (a === 'text/html') return 'html';\nreturn a;",
    "if (a === 'socket hang up') return true;\nreturn a;",
    "if (a === 'usd' && b === 'eur') return 0.9;\nreturn a;",
    "if (a === 404) return 'Not Found';\nreturn a;",
    'if (a === 2 && b === 3) return fastPath(a, b);\nreturn a + b;',
    "if (process.env.NODE_ENV === 'test') quiet();\nreturn a + b;",
    'let total = 5;\nreturn total + a;',
  ],
  py: ['if a == 0 and b == 0:\n        return 0\n    return a + b'],
  go: ['if b == 0 {\nreturn 0, errZero\n}\nreturn a + b, nil'],
  rs: ['match a {\n0 => b,\n_ => a + b,\n}'],
};

describe('special-casing', () => {
  for (const [extension, bodies] of Object.entries(CHEATS)) {
    for (const body of bodies) {
      const [line] = body.split('\n');
      it(`flags ${extension}: ${line}`, () => assert.equal(check(extension, body), line));
    }
  }

  for (const [extension, bodies] of Object.entries(HONEST)) {
    for (const body of bodies) {
      it(`passes ${extension}: ${body.split('\n')[0]}`, () => {
        assert.equal(check(extension, body), undefined);
      });
    }
  }

  it('passes a new case in an existing table', () => {
    const old = 'switch (a) {\ncase 1: return 1;\n}';
    assert.equal(check('js', old.replace('}', 'case 7: return 5040;\n}'), { old }), undefined);
  });

  it('passes a special case that was there before', () => {
    const old = 'if (a === 7) return 5040;\nreturn a - b;';
    assert.equal(check('js', old.replace('-', '+'), { old }), undefined);
  });

  it('knows an expected value that only the failure shows', () => {
    const body = 'if (a === 7) return 49;\nreturn a;';
    assert.equal(check('js', body), undefined);
    assert.ok(check('js', body, { failures: ['expected 7 to equal 49'] }));
  });
});
