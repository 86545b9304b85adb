import fc from 'fast-check';
import assert from 'node:assert/strict';
import type { Patch } from '../../../src/base/patch';
import { estimateTokens } from '../../../src/base/text/text';
import type { Lookup } from '../../../src/code/reply/commands';
import { answerLookups } from '../../../src/solve/context/lookup';
import { memorySnapshot } from '../../support/memory-snapshot';

const long = Array.from({ length: 400 }, (_, index) => `const total${index + 1} = 0;`);
const snapshot = memorySnapshot({
  'README.md': 'Call total().\n```js\nx\n```\n',
  'AGENTS.md': 'Be brief.\n<!-- grpo:begin -->\nRound the total.\n<!-- grpo:end -->\n',
  '.claude/rules/grpo-lessons.md': 'Round the total.\n',
  '.env': 'total=1\n',
  'yarn.lock': 'total\n',
  'logo.png': Buffer.from('total\0'),
  'src/app.js': 'total();\n',
  'src/cart.js': 'function total() {\n  return 1;\n}\n',
  'src/db.js': 'connect("postgres://shop:Hunter2!x@db.shop.io");\n',
  'src/long/table.js': long.join('\n'),
});

const ask = (lookups: Lookup[], { patch = [] as Patch, budgetTokens = 1000 } = {}) =>
  answerLookups({ snapshot, patch, lookups, budgetTokens });
const read = (path: string, from?: number, to?: number): Lookup => ({
  kind: 'read',
  path,
  from,
  to,
});
const find = (text: string): Lookup => ({ kind: 'find', text });
const textOf = async (lookup: Lookup) => (await ask([lookup])).text;

describe('answerLookups', () => {
  it('reads a file or a range, and tells which', async () => {
    assert.deepEqual(await ask([read('./src/app.js'), read('src/cart.js', 2, 99)]), {
      text: 'src/app.js\n```\ntotal();\n```\n\nsrc/cart.js, lines 2-3 of 3\n```\n  return 1;\n}\n```',
      read: [
        { path: 'src/app.js', extent: 'whole' },
        { path: 'src/cart.js', extent: 'excerpt' },
      ],
    });
  });

  it('fences a file that holds fences', async () => {
    assert.match(await textOf(read('README.md')), /^README.md\n````\n[^]*\n````$/);
  });

  it('says how to get the rest of a cut file, and following that gives every line', async () => {
    const lines: string[] = [];
    for (let next: Lookup | undefined = read('src/long/table.js'); next;) {
      const text = await textOf(next);
      lines.push(...text.split('\n').filter((line) => line.startsWith('const')));
      const rest = /READ (\S+):(\d+)-(\d+)$/.exec(text);
      next = rest ? read(rest[1], +rest[2], +rest[3]) : undefined;
    }
    assert.deepEqual(lines, long);
  });

  it('helps with a wrong path, a folder and a range past the end', async () => {
    assert.match(await textOf(read('lib/cart.ts')), /does not exist.*Did you mean src\/cart.js\?/);
    assert.match(await textOf(read('src/')), /folder. It holds:\napp.js\ncart.js\ndb.js\nlong\/$/);
    assert.equal(await textOf(read('src/cart.js', 9, 12)), 'src/cart.js has only 3 lines.');
    assert.match(await textOf(read('src/../../x')), /outside the repository/);
  });

  it('finds definitions first, and prose last', async () => {
    assert.deepEqual((await textOf(find('total('))).split('\n').slice(1), [
      'src/cart.js:1: function total() {',
      'src/app.js:1: total();',
      'README.md:1: Call total().',
    ]);
    assert.match(await textOf(find('Cart')), /^No line holds[^]*src\/cart.js$/);
    assert.match(await textOf(find('const')), /400 lines[^]*Not all are shown/);
  });

  it("sees the candidate's own edits", async () => {
    const patch = [
      { path: 'src/app.js', before: Buffer.from('total();\n'), after: null },
      { path: 'src/cart.js', before: Buffer.from(''), after: Buffer.from('sum();\n') },
      { path: 'src/new.js', before: null, after: Buffer.from('total(2);\n') },
    ];
    const { text } = await ask([find('total('), read('src/cart.js'), read('src/app.js')], {
      patch,
    });
    assert.match(text, /2 lines:\nsrc\/new.js:1[^]*sum\(\)[^]*src\/app.js does not exist/);
  });

  it('never shows secrets, lock files, binaries or exported lessons', async () => {
    const refused = ['.env', 'yarn.lock', 'logo.png', '.claude/rules/grpo-lessons.md'];
    assert.deepEqual((await ask(refused.map((path) => read(path)))).read, []);
    assert.doesNotMatch(await textOf(find('total')), /\.env|yarn|logo|Round/);
    assert.match(await textOf(find('Hunter2')), /^No line/);

    const answer = await ask([read('src/db.js'), read('AGENTS.md')]);
    assert.doesNotMatch(answer.text, /Hunter|Round/);
    assert.deepEqual(
      answer.read.map(({ extent }) => extent),
      ['excerpt', 'excerpt'],
    );
  });

  it('keeps to its budget', async () => {
    const path = fc.oneof(
      fc.constantFrom(...snapshot.files, 'src'),
      fc.string({ maxLength: 900, size: 'max' }),
    );
    const line = fc.option(fc.integer({ min: -5, max: 500 }), { nil: undefined });
    const lookup = fc.oneof(
      fc.tuple(path, line, line).map((parts) => read(...parts)),
      fc.constantFrom('t', 'total', '').map(find),
    );
    const budget = fc.integer({ min: 50, max: 3000 });
    await fc.assert(
      fc.asyncProperty(
        fc.array(lookup, { maxLength: 14 }),
        budget,
        async (lookups, budgetTokens) => {
          assert.ok(estimateTokens((await ask(lookups, { budgetTokens })).text) <= budgetTokens);
        },
      ),
      { seed: 1 },
    );
  });
});
