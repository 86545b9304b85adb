import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readTextFile, spliceFile } from '../../../src/code/edits/text-file';
import { findSpecialCasing } from '../../../src/solve/scoring/special-cases/find';
import { block, changes, fenced, respond } from './respond';

const SEEDED = { seed: 1, numRuns: 200 };

const PIECES = [
  ...['<<<<<<< SEARCH', '=======', '>>>>>>> REPLACE', '```', '```js', '```diff', '````', ''],
  ...[
    'a.js',
    'b.md',
    '../c.js',
    '.git/config',
    '--- a/a.js',
    '+++ b/a.js',
    '@@ -1 +1 @@',
    '-}',
    '+x',
  ],
  ...['function f() {', '  return 1;', '}', 'class A {', 'g() {}', 'import x from "x";', '// ...'],
  ...['DELETE a.js', 'READ a.js:1-2', 'GIVE UP: no', '`', '"', '/*', 'module.exports = f;'],
];
const soup = fc
  .array(fc.oneof({ arbitrary: fc.constantFrom(...PIECES), weight: 9 }, fc.string()), {
    maxLength: 14,
  })
  .map((all) => `${all.join('\n')}\n`);

describe('any file', () => {
  it('is written back as it was read', () => {
    const byte = fc.oneof(
      fc.constantFrom(10, 13, 0xef, 0xbb, 0xbf),
      fc.integer({ min: 1, max: 253 }),
    );
    fc.assert(
      fc.property(fc.array(byte), (values) => {
        const file = readTextFile(Buffer.from(values));
        const all = { start: 0, end: file.lines.length, lines: file.lines };
        assert.deepEqual([...spliceFile(file, [all])], values);
      }),
      SEEDED,
    );
  });

  it('changes only in the line that an edit changes, in each form', async () => {
    const row = fc.tuple(fc.stringMatching(/^[a-z é\t]{0,6}$/), fc.constantFrom('\n', '\r\n'));
    const encoding = fc.constantFrom('utf8' as const, 'latin1' as const);

    await fc.assert(
      fc.asyncProperty(
        fc.array(row, { minLength: 1 }),
        fc.nat(),
        encoding,
        async (rows, pick, code) => {
          const old = rows.map(([text], index) => `${text}<${index}>`);
          const at = pick % old.length;
          const fresh = old.with(at, `${old[at]} new`);
          const stored = (all: string[]) =>
            Buffer.from(all.map((text, index) => text + rows[index][1]).join(''), code);
          const [before, after] = [old, fresh].map((all) => `${all.join('\n')}\n`);

          for (const reply of [
            block('f.txt', old[at], fresh[at]),
            `f.txt\n${fenced(after)}`,
            createTwoFilesPatch('f.txt', 'f.txt', before, after),
          ]) {
            assert.deepEqual(await changes({ 'f.txt': stored(old) }, reply), {
              'f.txt': stored(fresh).toString('latin1'),
            });
          }
        },
      ),
      SEEDED,
    );
  });
});

describe('any reply', () => {
  const files = { 'a.js': 'function f() {\n  return 1;\n}\n', 'b.md': 'x\n=======\n' };

  it('is applied inside the repository or refused, and never throws', async () => {
    const reply = fc.oneof(
      soup,
      soup.map((code) => `a.js\n${fenced(code)}`),
      fc.tuple(fc.constantFrom(...PIECES), soup).map(([path, text]) => block(path, '', text)),
    );
    await fc.assert(
      fc.asyncProperty(reply, async (text) => {
        const result = await respond(files, text);
        if (result.kind === 'refused') return assert.notEqual(result.why, '');
        for (const { path } of result.patch) assert.doesNotMatch(path, /^(\/|\.\.\/|\.git\/)/);
      }),
      { ...SEEDED, numRuns: 600 },
    );
  });

  it('is handled when it is very long and repeats itself', async () => {
    for (const piece of [
      ' ',
      '`',
      '# ',
      '*',
      'a.',
      '(',
      '"',
      '\n',
      '```\n',
      '```a\n',
      '--- a\n',
      'x\n',
    ]) {
      const text = piece.repeat(40_000);
      for (const reply of [`${text}!`, `READ ${text}!`, block('a.js', `${text}!`, text)]) {
        assert.equal((await respond(files, reply)).kind, 'refused');
      }
      const patch = [{ path: 'a.js', before: null, after: Buffer.from(text) }];
      assert.equal(findSpecialCasing({ patch, tests: [text], failures: [] }), undefined);
    }

    const same = 'x\n'.repeat(50_000);
    const result = await respond({ 'f.txt': same + same }, block('f.txt', `${same}y`, 'z'));
    assert.equal(result.kind, 'refused');
  });
});
