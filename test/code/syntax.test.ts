import assert from 'node:assert/strict';
import { createSyntax } from '../../src/code/syntax/syntax';

/** Each definition as `kind Parent.name comment/start/head/end`. */
async function check(path: string, lines: string[], expected: string[]) {
  const definitions = await createSyntax().definitions(path, lines.join('\n') + '\n');
  const described = definitions.map((found) => {
    const name = found.parent ? `${found.parent}.${found.name}` : found.name;
    const { commentLine, startLine, headEndLine, endLine } = found;
    return `${found.kind} ${name} ${commentLine}/${startLine}/${headEndLine}/${endLine}`;
  });
  assert.deepEqual(described, expected);
}

describe('syntax', () => {
  it('reads TypeScript', () =>
    check(
      'cart.ts',
      [
        'export const RATE = 2; // per cent, café 🧾',
        '/** Adds. */',
        'export async function add(',
        '  a: number,',
        '): Promise<number> {',
        '  function inner() {}',
        '}',
        'export const double = (a: number) =>',
        '  a * 2;',
        'interface Item {}',
        'export class Cart {',
        '  // Cached.',
        '  @memo',
        '  total() {}',
        '  clear = () => {};',
        '  size = 0;',
        '}',
        'namespace Tax { export function due() {} }',
      ],
      [
        'constant RATE 1/1/1/1',
        'function add 2/3/5/7',
        'function double 8/8/8/9',
        'type Item 10/10/10/10',
        'class Cart 11/11/11/17',
        'function Cart.total 12/13/14/14',
        'function Cart.clear 15/15/15/15',
        'function due 18/18/18/18',
      ],
    ));

  it('reads CommonJS, prototypes and wrapped modules, but not imports or test callbacks', () =>
    check(
      'cart.js',
      [
        "const tax = require('./tax');",
        'exports.add = function () {};',
        'Cart.prototype.total = function () {};',
        'module.exports = { tax, clear() {}, fill: () => {} };',
        '(function () { function hidden() {} })();',
        "describe('cart', () => { const item = 1; });",
        'module.exports = function main() {};',
      ],
      [
        'function add 2/2/2/2',
        'function Cart.total 3/3/3/3',
        'function clear 4/4/4/4',
        'function fill 4/4/4/4',
        'function hidden 5/5/5/5',
        'function main 7/7/7/7',
      ],
    ));

  it('reads TSX', () =>
    check('row.tsx', ['export default () => <p>{1}</p>;'], ['function default 1/1/1/1']));

  it('reads Python, whose head takes in the docstring', () =>
    check(
      'cart.py',
      [
        'RATE = 2',
        'class Cart:',
        '    # Cached.',
        '    @property',
        '    def total(self):',
        '        """Sums',
        '        prices."""',
        '        return 1',
        '',
        'if RATE:',
        '    def add(',
        '        a,',
        '    ):',
        '        return a',
      ],
      [
        'constant RATE 1/1/1/1',
        'class Cart 2/2/2/8',
        'function Cart.total 3/4/7/8',
        'function add 11/11/13/14',
      ],
    ));

  it('reads Go', () =>
    check(
      'cart.go',
      [
        'package cart',
        'var (',
        '\t// Low.',
        '\tlow = 1',
        '\thigh = 2',
        ')',
        'type Cart[T any] struct{}',
        '// Total sums.',
        'func (c *Cart[T]) Total() int {',
        '\treturn 1',
        '}',
      ],
      [
        'constant low 3/4/4/4',
        'constant high 5/5/5/5',
        'type Cart 7/7/7/7',
        'function Cart.Total 8/9/9/11',
      ],
    ));

  it('reads Rust', () =>
    check(
      'cart.rs',
      [
        'pub struct Cart<T>(T);',
        'impl<T> Sum for Cart<T> {',
        '    /// Sums.',
        '    /// Twice.',
        '    #[inline]',
        '    fn total(&self) -> u32 {',
        '        1',
        '    }',
        '}',
        'mod tests { fn adds() {} }',
      ],
      ['type Cart 1/1/1/1', 'function Cart.total 3/5/6/8', 'function adds 10/10/10/10'],
    ));

  it('reads Java', () =>
    check(
      'Cart.java',
      [
        'public class Cart {',
        '  static final int RATE = 2;',
        '  private int size;',
        '  /** Sums. */',
        '  @Override',
        '  public int total() {',
        '    return 1;',
        '  }',
        '}',
      ],
      ['class Cart 1/1/1/9', 'constant Cart.RATE 2/2/2/2', 'function Cart.total 4/5/6/8'],
    ));

  it('reads a method that stands alone', async () => {
    const expected = ['function total 1/2/2/3'];
    await check('a.js', ['  // Sums.', '  total(a) {', '  }'], expected);
    await check('a.js', ['  // Sums.', '  total(a) {', '  },'], expected);
    await check('a.ts', ['  // Sums.', '  private async total(a: A): B {', '  }'], expected);
    await check('a.py', ['    # Sums.', '    def total(self):', '        return 1'], expected);
    await check('A.java', ['  // Sums.', '  int total() {', '  }'], expected);
    await check('A.java', ['  public Cart(int a) {', '  }'], ['function Cart 1/1/1/2']);
  });

  it('reads past a syntax error', () =>
    check(
      'a.js',
      ['function broken() {', '  return 1 +* ;', '}', 'function fine() {}'],
      ['function broken 1/1/1/3', 'function fine 4/4/4/4'],
    ));

  it('finds nothing in a language that it cannot parse', () =>
    check('cart.rb', ['def total', 'end'], []));
});
