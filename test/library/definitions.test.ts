import assert from 'node:assert/strict';
import { defines } from '../../src/library/lessons/definitions';

describe('a line of code', () => {
  const defining = [
    'export async function roundUp(count) {',
    'export const roundUp = (count) => count;',
    '  async roundUp(count: number): Promise<number> {',
    '  roundUp: (count) => count,',
    'exports.roundUp = memoize(round);',
    '    def roundUp(self):',
    'roundUp = 4',
    'func (b *Book) roundUp(count int) int {',
    'pub(crate) fn roundUp<T>(count: T) {',
    '    public static List<Page> roundUp(',
    'static int roundUp(int count) {',
  ];
  const using = [
    "import { roundUp } from 'pages';",
    "const roundUp = require('round-up');",
    "const { roundUp } = require('pages');",
    'const count = roundUp(4);',
    '  roundUp(4);',
    '  if (roundUp(4)) {',
    '  if roundUp(4) > 2 {',
    "  roundUp('a', () => {",
    '  pages.roundUp(4).then((count) => {',
    '// The function roundUp is theirs.',
    'function roundUpPages() {',
  ];

  it('defines a name only where it declares it', () => {
    assert.deepEqual(
      [...defining, ...using].filter((line) => defines(line, 'roundUp')),
      defining,
    );
  });
});
