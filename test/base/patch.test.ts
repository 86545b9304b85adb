import assert from 'node:assert/strict';
import { diffSize, patchKey, unifiedDiff } from '../../src/base/patch';

const change = (path, before, after) => ({
  path,
  before: before === null ? null : Buffer.from(before),
  after: after === null ? null : Buffer.from(after),
});

describe('a patch', () => {
  const patch = [change('a.js', 'one\r\ntwo\r\n', 'one\r\n2\r\n'), change('new.js', null, 'x\n')];

  it('reads as a unified diff', () => {
    const lines = ['--- a/a.js', '+++ b/a.js', '@@ -1,2 +1,2 @@', ' one', '-two', '+2'];
    lines.push('--- /dev/null', '+++ b/new.js', '@@ -0,0 +1,1 @@', '+x', '');
    assert.equal(unifiedDiff(patch), lines.join('\n'));
  });

  it('is sized in changed lines', () => {
    assert.deepEqual(diffSize(patch), { files: 2, added: 2, removed: 1 });
  });

  it('has a key that tells a deleted file from an emptied one', () => {
    assert.notEqual(patchKey([change('a', 'x', null)]), patchKey([change('a', 'x', '')]));
  });
});
