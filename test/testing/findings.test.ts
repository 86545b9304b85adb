import assert from 'node:assert/strict';
import { findingsIn, newFindings, withoutOldFindings } from '../../src/testing/findings';

const checkOf = (output: string) => ({
  id: 'lint',
  failure: output,
  findings: findingsIn(output, (path) => path.startsWith('src/')),
});

/** What each tool prints for one finding on each of these lines. Nearby source differs by line. */
const TOOLS: Record<string, (lines: number[]) => string[]> = {
  eslint: (lines) => [
    'src/a.js',
    ...lines.map((n) => `  ${n}:1  error    Unexpected 'debugger' statement  no-debugger`),
    '',
    `✖ ${lines.length} problems (${lines.length} errors, 0 warnings)`,
  ],
  ruff: (lines) => [
    ...lines.flatMap((n) => [
      'F401 [*] `os` imported but unused',
      ` --> src/m.py:${n}:8`,
      '  |',
      `${n} | import os  # src/near${n}.py`,
      '  |        ^^',
      'help: Remove unused import: `os`',
      `  - import os  # src/near${n}.py`,
      '',
    ]),
    `Found ${lines.length} errors.`,
  ],
  'tsc --pretty': (lines) => [
    ...lines.flatMap((n) => [
      `src/b.ts:${n}:14 - error TS2322: Type 'string' is not assignable to type 'number'.`,
      `${n} export const a: number = 'src/near${n}.ts';`,
      '               ~',
    ]),
    `Found ${lines.length} errors in the same file, starting at: src/b.ts:${lines[0]}`,
  ],
  mypy: (lines) => [
    ...lines.map((n) => `src/m.py:${n}: error: Name "x" already defined on line ${n - 1}`),
    `src/near${lines[0]}.py:1: note: See the documentation`,
    `Found ${lines.length} errors in 1 file (checked ${lines[0]} source files)`,
  ],
  'a script that names no file': (lines) => [
    ...lines.map(() => '- a word is misspelt'),
    `Done in ${lines[0]}.5ms`,
  ],
};

describe("a check's findings", () => {
  for (const [name, print] of Object.entries(TOOLS)) {
    it(`are new only beyond the baseline's number of their kind: ${name}`, () => {
      const at = (...lines: number[]) => checkOf(print(lines).join('\n'));
      const added = (...lines: number[]) => newFindings(at(...lines), [at(3, 9)]).length;
      assert.deepEqual([added(5, 120), added(7), added(5, 6, 120)], [0, 0, 1]);
    });
  }

  it('are new in another file or of another rule, though an old one has gone', () => {
    const before = [checkOf('[warn] src/a.js\nsrc/a.py:1:1: E501 too long')];
    const after = checkOf('[warn] src/b.js\nsrc/a.py:1:1: E701 too long');
    assert.equal(newFindings(after, before).length, 2);
  });

  it('are shown to the model without the old ones', () => {
    const at = (...lines: number[]) => checkOf(TOOLS.eslint(lines).join('\n'));
    const { failure } = withoutOldFindings(at(3, 5, 9), [at(3, 9)]);
    assert.match(failure!, /^Your edits add 1 finding\..*\nsrc\/a\.js:5:1 .*no-debugger$/);
  });
});
