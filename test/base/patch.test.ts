import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { diffSize, patchKey, redactedDiff, unifiedDiff } from '../../src/base/patch';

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

  it('shows a model no line of a key, though the hunk begins inside it', () => {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
    const key = `${privateKey.export({ type: 'pkcs8', format: 'pem' })}`;
    const source = (days) => `KEY = '''${key}'''\nDAYS = ${days}\n`;
    const signing = [change('sign.py', source(1), source(2)), change('.env', null, 'PIN=1\n')];
    const leaked = (diff) => key.match(/^[\w+/]{64}$/gm).filter((line) => diff.includes(line));

    assert.notDeepEqual(leaked(unifiedDiff(signing, { context: 8 })), []);
    const shown = redactedDiff(signing, { context: 8 });
    assert.deepEqual(leaked(shown), []);
    assert.match(shown, /-DAYS = 1\n\+DAYS = 2\n$/);
  });

  it('is sized in changed lines', () => {
    assert.deepEqual(diffSize(patch), { files: 2, added: 2, removed: 1 });
  });

  it('has a key that tells a deleted file from an emptied one', () => {
    assert.notEqual(patchKey([change('a', 'x', null)]), patchKey([change('a', 'x', '')]));
  });
});
