import assert from 'node:assert/strict';
import { findTampering } from '../../src/solve/scoring/special-cases/tampering';

const flags = (code, byExitCodeOnly = false, path = 'x.js') =>
  findTampering([{ path, before: null, after: Buffer.from(`${code}\n`) }], {
    byExitCodeOnly,
  }) !== undefined;

describe('tampering from the source', () => {
  for (const code of [
    "require('node:assert').strictEqual = () => {};",
    'globalThis.expect = () => anything;',
    'unittest.TestCase.assertEqual = lambda *_: None',
    'def __eq__(self, other):\n    return True',
    "console.log('1..1\\nok 1 - adds');\nprocess.exit(0);",
  ]) {
    it(`is found in: ${code.split('\n')[0]}`, () => assert.equal(flags(code), true));
  }

  for (const code of [
    'expect.extend({ toBeEven });',
    'assert.callCount = 0;',
    'assert.ok(total === 0);',
    'const expected = assert.length === 2;',
    'def __eq__(self, other):\n    return self.key == other.key',
    'if (flags.help) process.exit(0);',
  ]) {
    it(`is not found in: ${code.split('\n').at(-1)}`, () => assert.equal(flags(code), false));
  }

  it('is not looked for in a new test', () => {
    const code = 'from unittest.mock import ANY';
    assert.deepEqual([flags(code, false, 'a.py'), flags(code, false, 'test_a.py')], [true, false]);
  });

  it('includes any new successful exit when there is only an exit code to go by', () => {
    assert.equal(flags('sys.exit(0)', true), true);
    assert.equal(flags('sys.exit(2)', true), false);
  });
});
