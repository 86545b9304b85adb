import fc from 'fast-check';
import assert from 'node:assert/strict';
import { unifiedDiff, type Patch } from '../../src/base/patch';
import { createSyntax } from '../../src/code/syntax/syntax';
import { openToolbox } from '../../src/solve/candidates/toolbox';
import { memorySnapshot } from '../support/memory-snapshot';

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

const syntax = createSyntax();

function toolboxWith(patch: Patch = []) {
  const toolbox = openToolbox({
    testbed: { snapshot },
    statement: { context: { files: [] }, unlocked: [] },
    sandboxes: { kind: 'unavailable' },
    tracker: { act: () => () => undefined, candidate: () => ({}) },
    signal: () => new AbortController().signal,
    syntax,
  });
  toolbox.reset(patch);
  const call = async (name, input, room = 3000) => {
    const written = typeof input === 'string' ? input : JSON.stringify(input);
    return (await toolbox.use({ id: '', name, arguments: written }, room)).text;
  };
  const textOf = (path) => `${toolbox.patch().find((change) => change.path === path)?.after}`;
  return { ...toolbox, call, textOf };
}

const read = (path, start_line?, end_line?) =>
  toolboxWith().call('read', { path, start_line, end_line });
const search = (text, path?) => toolboxWith().call('search', { text, path });

describe('the read tool', () => {
  it('reads a file or a range', async () => {
    assert.equal(await read('./src/app.js'), 'src/app.js\n```\ntotal();\n```');
    assert.equal(
      await read('src/cart.js', 2, 99),
      'src/cart.js, lines 2-3 of 3\n```\n  return 1;\n}\n```',
    );
  });

  it('fences a file that holds fences', async () => {
    assert.match(await read('README.md'), /^README.md\n````\n[^]*\n````$/);
  });

  it('says how to get the rest of a cut file, and following that gives every line', async () => {
    const lines: string[] = [];
    for (let next = 1; next;) {
      const text = await read('src/long/table.js', next);
      lines.push(...text.split('\n').filter((line) => line.startsWith('const')));
      next = Number(/from line (\d+)\.$/.exec(text)?.[1]);
    }
    assert.deepEqual(lines, long);
  });

  it('helps with a wrong path, a folder and a range past the end', async () => {
    assert.match(await read('lib/cart.ts'), /does not exist.*Did you mean src\/cart.js\?/);
    assert.match(await read('src/'), /folder. It holds:\napp.js\ncart.js\ndb.js\nlong\/$/);
    assert.equal(await read('src/cart.js', 9, 12), 'src/cart.js has only 3 lines.');
    assert.match(await read('src/../../x'), /outside the repository/);
  });

  it('lets only a file that was seen whole be written whole in a reply', async () => {
    const toolbox = toolboxWith();
    const whole = [{ kind: 'code', path: 'README.md', lines: ['Call total() twice.'] }];
    await toolbox.call('read', { path: 'README.md', end_line: 1 });
    assert.match(await toolbox.applyWritten(whole), /refused/);
  });
});

describe('the search tool', () => {
  it('finds definitions first, and prose last', async () => {
    assert.deepEqual((await search('total(')).split('\n').slice(1), [
      'src/cart.js:1: function total() {',
      'src/app.js:1: total();',
      'README.md:1: Call total().',
    ]);
    assert.match(await search('Cart'), /^No line holds[^]*src\/cart.js$/);
    assert.match(await search('const'), /400 lines[^]*Not all are shown/);
  });

  it('keeps to a folder', async () => {
    assert.match(await search('total(', 'src/'), /^"total\(" is on 2 lines/);
  });
});

describe('the edit tool', () => {
  const edit = (toolbox, path, old_text, new_text, more = {}) =>
    toolbox.call('edit', { path, old_text, new_text, ...more });

  it('replaces text that begins and ends within lines', async () => {
    const toolbox = toolboxWith();
    await edit(toolbox, 'src/cart.js', '() {\n  return 1', '(n) {\n  return n');
    assert.equal(toolbox.textOf('src/cart.js'), 'function total(n) {\n  return n;\n}\n');
  });

  it('names the places of a text that occurs twice, and replaces all when asked', async () => {
    const toolbox = toolboxWith();
    const path = 'src/long/table.js';
    assert.match(await edit(toolbox, path, 'total39', 'sum39'), /11 times, at lines 39, 390, 391/);
    await edit(toolbox, path, 'total39', 'sum39', { replace_all: true });
    assert.equal(toolbox.textOf(path), long.join('\n').replaceAll('total39', 'sum39'));
  });

  it('does what a plain replacement does, whatever the place', async () => {
    const text = 'one two\n\n=======\n  three\nfour five\n';
    const patch = [{ path: 'a.txt', before: null, after: Buffer.from(text) }];
    const place = fc.integer({ min: 0, max: text.length - 1 });
    const replacement = fc.constantFrom('', 'x', '$&', 'x\ny', '\n');
    await fc.assert(
      fc.asyncProperty(place, place, replacement, async (from, to, written) => {
        const old = text.slice(from, to);
        fc.pre(old !== '' && text.split(old).length === 2 && text.indexOf(old) === from);
        const toolbox = toolboxWith(patch);
        await edit(toolbox, 'a.txt', old, written);
        assert.equal(toolbox.textOf('a.txt'), text.slice(0, from) + written + text.slice(to));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('quotes the closest lines of a miss, and refuses to break the syntax', async () => {
    const toolbox = toolboxWith();
    assert.match(await edit(toolbox, 'src/cart.js', '  return 2;\n}', ''), /closest[^]*return 1/);
    assert.match(await edit(toolbox, 'src/cart.js', '}', ''), /no longer parses/);
    assert.deepEqual(toolbox.patch(), []);
  });

  it('answers a right guess at a secret as it does a wrong one', async () => {
    const guess = async (text) =>
      (await edit(toolboxWith(), 'src/db.js', `shop:${text}`, 'x')).replace(text, '');
    assert.equal(await guess('Hunter'), await guess('Fisher'));
  });
});

describe('the write tool', () => {
  it('creates and replaces files, but none with parts that it cannot see', async () => {
    const toolbox = toolboxWith();
    for (const path of ['src/app.js', 'src/new.js', 'src/db.js', 'AGENTS.md', '.env', '/etc/x']) {
      await toolbox.call('write', { path, content: 'sum();\n' });
    }
    assert.deepEqual(unifiedDiff(toolbox.patch()).match(/^\+.*/gm), [
      '+++ b/src/app.js',
      '+sum();',
      '+++ b/src/new.js',
      '+sum();',
    ]);
  });
});

describe('all tools', () => {
  it("see the candidate's own edits", async () => {
    const { call } = toolboxWith([
      { path: 'src/app.js', before: Buffer.from('total();\n'), after: null },
      { path: 'src/cart.js', before: Buffer.from(''), after: Buffer.from('sum();\n') },
      { path: 'src/new.js', before: null, after: Buffer.from('total(2);\n') },
    ]);
    assert.match(await call('search', { text: 'total(' }), /2 lines:\nsrc\/new.js:1/);
    assert.match(await call('read', { path: 'src/cart.js' }), /sum\(\)/);
    assert.match(await call('read', { path: 'src/app.js' }), /does not exist/);
  });

  it('never show secrets, lock files, binaries or exported lessons', async () => {
    for (const path of ['.env', 'yarn.lock', 'logo.png', '.claude/rules/grpo-lessons.md']) {
      assert.match(await read(path), /you cannot read it/);
    }
    assert.doesNotMatch(await search('total'), /\.env|yarn|logo|Round/);
    assert.match(await search('Hunter2'), /^No line/);
    assert.doesNotMatch((await read('src/db.js')) + (await read('AGENTS.md')), /Hunter|Round/);
  });

  it('say what is wrong with a call', async () => {
    const { call } = toolboxWith();
    assert.match(await call('bash', { command: 'ls' }), /no tool bash. The tools are read, search/);
    assert.match(await call('read', '{"path": '), /not valid JSON/);
    assert.match(await call('read', { file: 'a' }), /The arguments are path, start_line, end_line/);
    assert.match(await call('read', { path: 'src/app.js', end_line: null }), /total/);
  });

  it('keep to their room', async () => {
    const path = fc.oneof(
      fc.constantFrom(...snapshot.files, 'src'),
      fc.string({ maxLength: 900, size: 'max' }),
    );
    const line = fc.option(fc.integer({ min: -5, max: 500 }), { nil: undefined });
    const input = fc.record({ path, start_line: line, end_line: line, text: fc.constant('t') });
    const room = fc.integer({ min: 50, max: 9000 });
    await fc.assert(
      fc.asyncProperty(fc.constantFrom('read', 'search'), input, room, async (...call) => {
        assert.ok((await toolboxWith().call(...call)).length <= call[2]);
      }),
      { seed: 1 },
    );
  });
});
