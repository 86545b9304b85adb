import assert from 'node:assert/strict';
import { memorySnapshot } from '../../support/memory-snapshot';
import { block, changes, fenced, lines, refusal, respond } from './respond';

const bytes = (text: string) => Buffer.from(text, 'latin1');

describe('untouched bytes', () => {
  const cases = {
    'CRLF endings': ['a\r\nb\r\nc\r\n', 'a\r\nx\r\ny\r\nc\r\n'],
    'mixed endings': ['a\nb\r\nc\n', 'a\nx\r\ny\r\nc\n'],
    'one byte order mark': ['\xef\xbb\xbfa\nb\nc\n', '\xef\xbb\xbfa\nx\ny\nc\n'],
    'a missing final newline': ['a\nb\nc', 'a\nx\ny\nc'],
  };
  for (const [name, [before, after]] of Object.entries(cases)) {
    it(`keeps ${name}`, async () => {
      const files = { 'f.txt': bytes(before) };
      for (const reply of [
        block('f.txt', 'a\nb', 'a\nx\ny'),
        `f.txt\n${fenced('\uFEFFa\nx\ny\nc\n')}`,
      ]) {
        assert.deepEqual(await changes(files, reply), { 'f.txt': after });
      }
    });
  }

  it('keeps a legacy encoding, and writes new lines in it', async () => {
    const files = { 'f.txt': bytes('caf\xe9 \x80\x81\x93\nb\n') };
    assert.deepEqual(await changes(files, block('f.txt', 'b', 'thé')), {
      'f.txt': 'caf\xe9 \x80\x81\x93\nth\xe9\n',
    });
    assert.match(await refusal(files, block('f.txt', 'b', '茶')), /cannot hold "茶"/);
  });

  it('refuses UTF-16 and binary files', async () => {
    const files = { 'w.txt': Buffer.from('\uFEFFa', 'utf16le'), 'b.dat': bytes('a\n\0') };
    assert.match(await refusal(files, block('w.txt', 'a', 'b')), /UTF-16/);
    assert.match(await refusal(files, block('b.dat', 'a', 'b')), /binary/);
  });
});

describe('matching a block', () => {
  const GO = lines('func f() {', '\tif a {', '\t\tb()', '', '\t\tc()', '\t}', '}');

  it('re-indents spaces as the tabs of the file, and keeps a blank line left out', async () => {
    const search = '    if a {\n        b()\n        c()';
    const reply = block('m.go', search, `${search}\n        if d {\n            e()\n        }`);
    assert.deepEqual(await changes({ 'm.go': GO }, reply), {
      'm.go': GO.replace('c()\n', 'c()\n\t\tif d {\n\t\t\te()\n\t\t}\n'),
    });
  });

  it('puts back the indentation that a block lost', async () => {
    const files = { 'a.py': lines('def f(x):', '    if x:', '        return 1') };
    assert.deepEqual(await changes(files, block('a.py', 'return 1', 'for y in x:\n  return y')), {
      'a.py': lines('def f(x):', '    if x:', '        for y in x:', '            return y'),
    });
    assert.match(
      await refusal(files, block('a.py', 'if x:\nreturn 1', 'if y:\nreturn 2')),
      /nested/,
    );
  });

  it('prefers an exact match to tolerant ones', async () => {
    assert.deepEqual(await changes({ f: '  a\na\n' }, block('File: f', 'a', 'b')), {
      f: '  a\nb\n',
    });
  });

  it('replaces part of a line, but not part of a word', async () => {
    const files = { 'a.js': 'const max = a - b;\n' };
    assert.deepEqual(await changes(files, block('a.js', 'a - b', 'a + b')), {
      'a.js': 'const max = a + b;\n',
    });
    assert.match(await refusal(files, block('a.js', 'x = a', 'x = c')), /not in the file/);
  });

  it('refuses repeated text with its line numbers, unless a hunk names one', async () => {
    const files = { 'f.txt': 'x\ny\nx\n' };
    const diff = (line: number) => `--- f.txt\n+++ f.txt\n@@ -${line} +${line} @@\n-x\n+z\n`;
    assert.match(await refusal(files, block('f.txt', 'x', 'z')), /2 times, at lines 1, 3/);
    assert.match(await refusal(files, diff(2)), /2 times/);
    assert.deepEqual(await changes(files, diff(3)), { 'f.txt': 'x\ny\nz\n' });
  });

  it('changes nothing when one block of several misses, and shows the closest lines', async () => {
    const reply = block('m.go', 'func f() {', 'func g() {') + block('m.go', 'if a {\nbb()', 'x');
    const why = await refusal({ 'm.go': GO }, reply);
    assert.match(why, /Edit 2 of 2 .* nothing was changed/);
    assert.match(why, /\n\tif a \{\n\t\tb\(\)/);
  });

  it('builds on the patch so far, and drops a file that is as it was', async () => {
    const files = { 'b.txt': 'one\n' };
    const first = await respond(files, block('b.txt', 'one', 'two') + block('a.txt', '', 'new'));
    const base = first.kind === 'applied' ? first.patch : [];
    const repair = block('b.txt', 'two', 'one') + block('a.txt', '', 'newer');
    assert.deepEqual(await changes(files, repair, { base }), { 'a.txt': 'newer\n' });
  });
});

describe('a masked secret', () => {
  const token = ['ghp', 'aB3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0dF2hJ4'].join('_');
  const files = { 'a.yml': lines(`token: ${token}`, 'port: 1') };
  const masked = 'token: [redacted]\nport: 2\n';

  it('keeps its value when the model repeats its line', async () => {
    const expected = { 'a.yml': files['a.yml'].replace('port: 1', 'port: 2') };
    assert.deepEqual(await changes(files, `a.yml\n${fenced(masked)}`), expected);
    const edit = block('a.yml', 'token: [redacted]\nport: 1', masked.trim());
    assert.deepEqual(await changes(files, edit), expected);
  });

  it('is neither overwritten nor quoted', async () => {
    assert.match(await refusal(files, `a.yml\n${fenced(`my_${masked}`)}`), /hides a secret/);
    assert.match(await refusal(files, block('a.yml', 'port: 3', 'port: 4')), /token: \[redacted\]/);
  });
});

describe('paths', () => {
  const files = { 'src/a.js': 'one\n', 'src/index.js': 'x\n', 'lib/index.js': 'x\n' };

  it('repairs a path that lost its folder only when one file fits', async () => {
    assert.deepEqual(await changes(files, block('a.js', 'one', 'two')), { 'src/a.js': 'two\n' });
    assert.match(await refusal(files, block('index.js', 'x', 'y')), /src\/index.js/);
    assert.match(await refusal(files, `a.js\n${fenced('other\n')}`), /Did you mean src\/a.js/);
  });

  it('keeps creating apart from modifying', async () => {
    assert.match(await refusal(files, block('src/new.js', 'one', 'two')), /no such file/);
    assert.match(await refusal(files, block('src/a.js', '', 'two')), /exists already/);
    assert.match(await refusal(files, 'DELETE a.js'), /no such file/);
  });

  for (const [path, reason] of Object.entries({
    '../x.js': /stay inside/,
    'src\\..\\..\\x.js': /stay inside/,
    '/tmp/x.js': /stay inside/,
    'C:\\x.js': /stay inside/,
    '.git/hooks/pre-commit': /\.git or \.grpo/,
    'sub\\.GiT\\x.js': /\.git or \.grpo/,
    '.git./x.js': /\.git or \.grpo/,
    'GIT~1/x.js': /\.git or \.grpo/,
    '.GRPO/lessons/x.md': /\.git or \.grpo/,
    '.g\u200cit/x.js': /control character/,
    'a\u001b.js': /control character/,
    '.env': /secrets/,
    'SRC/a.js': /only in case/,
    'src/a.js/b.js': /not a folder/,
    'src/nul.js': /not valid/,
  })) {
    it(`refuses ${JSON.stringify(path)}`, async () => {
      assert.match(await refusal(files, block(path, '', 'x')), reason);
    });
  }

  it('refuses what the snapshot refuses', async () => {
    const snapshot = { ...memorySnapshot(files), refusal: async () => 'it passes through a link' };
    assert.match(await refusal(files, block('link/x.js', '', 'x'), { snapshot }), /through a link/);
  });
});
