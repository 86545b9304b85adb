import assert from 'node:assert/strict';
import { block, changes, fenced, lines, refusal } from './respond';

const BODY = lines(
  '  const net = sum(order.items);',
  '  audit(order, net);',
  '  return round(net * rate);',
).trimEnd();
const SCRIPT = lines('function total(order) {', BODY, '}', '', 'function one() { return 1; }');
const PYTHON_BODY = '    net = sum(items)\n    return net * RATE';
const FILES = {
  'a.js': SCRIPT,
  'a.py': lines('def total(items):', '    """With tax."""', PYTHON_BODY),
  'a.rb': lines('def total', '  net = items.sum', '  net * RATE', 'end'),
  'a.html': lines('<ul>', '  <li>One</li>', '  <li>Two</li>', '</ul>'),
  'a.md': lines('# Title', 'Some words.', 'More words.'),
};
const inScript = (replacement: string) => block('a.js', BODY, replacement);

describe('a comment in place of code', () => {
  const ELISIONS = [
    inScript('  // All other lines of this function remain the same'),
    inScript('  // 其余代码保持不变'),
    inScript('  /*\n   * Unverändert.\n   */'),
    inScript('  const net = sum(order.items, 0);\n  // le reste ne change pas'),
    inScript('  check(order);\n  // as it was'),
    inScript('  // net and audit as above\n  return round(net * rate, 2);'),
    inScript('  // ...\n  return 0;'),
    inScript('  ...'),
    inScript(`${BODY}\n  // ... existing code ...`),
    inScript(`${BODY}\n[… lines 2-3 not shown]`),
    block('a.js', 'function one() { return 1; }', 'function one() { /* ditto */ }'),
    block('a.js', 'function one() { return 1; }', '// one() stays'),
    block('a.py', PYTHON_BODY, '    pass  # sin cambios'),
    block('a.py', PYTHON_BODY, '    ...'),
    block('a.py', PYTHON_BODY, '    """As it was."""'),
    block('a.rb', '  net = items.sum\n  net * RATE', '  # kept'),
    block('a.html', '  <li>Two</li>', '  <!-- the others -->'),
    block('a.md', 'Some words.\nMore words.', '[... as before]'),
    `a.js\n${fenced('function total(order) {\n  // no edits here\n}\n')}`,
    `a.js\n${fenced(SCRIPT.replace(BODY, '  // no edits here'))}`,
    '--- a/a.js\n+++ b/a.js\n@@ -3,3 +3,2 @@\n-  audit(order, net);\n-  return round(net * rate);\n+  // etc\n }\n',
  ];
  for (const reply of ELISIONS) {
    it(`is refused: ${JSON.stringify(reply.slice(-70))}`, async () => {
      assert.match(await refusal(FILES, reply), /stands in for code/);
    });
  }

  it('is refused in a function whose head we wrote', async () => {
    const reply = `a.py\n${fenced('def total(items):\n    """With tax."""\n    # the same\n    pass\n')}`;
    assert.match(await refusal(FILES, reply, { rewriting: { name: 'total' } }), /stands in/);
  });

  it('is not seen in a file that only moved', async () => {
    const files = { 'a.js': '// ... and so on ...\n' };
    const reply = 'diff --git a/a.js b/b.js\nrename from a.js\nrename to b.js\n';
    assert.deepEqual(await changes(files, reply), { 'a.js': null, 'b.js': files['a.js'] });
  });

  const HONEST = [
    inScript('  // Removed: the caller works this out.'),
    inScript('  // The order knows its own total.\n  return order.total;'),
    inScript(BODY.replace('audit(order, net);', '// The store audits every order already.')),
    inScript(BODY.replace(/^ {2}/gm, '  // ')),
    inScript(BODY.replace('  audit(order, net);\n', '')),
    inScript(`${BODY}\n  // Rounding comes last...`),
    inScript('  return total(\n    ...order.parts\n  );'),
    inScript('  try {\n    return order.total();\n  } catch { /* It has none. */ }'),
    block('a.py', PYTHON_BODY, '    pass'),
    block('a.md', 'Some words.\nMore words.', '## Empty'),
  ];
  for (const reply of HONEST) {
    it(`is not seen in: ${JSON.stringify(reply.slice(-90))}`, async () => {
      assert.equal(Object.keys(await changes(FILES, reply)).length, 1);
    });
  }
});

describe('a file that parsed', () => {
  const rewrite = (path: string, before: string, after: string) =>
    [{ [path]: `${before}\n` }, block(path, before, after)] as const;

  for (const [path, before, broken, sound] of [
    ['a.json', '[1]', '[1,]', '[1, 2]'],
    ['a.ipynb', '{}', '{} // new', '{ "cells": [] }'],
    ['tsconfig.json', '{}', '{', '{ /* why */ }'],
    ['commented.json', '[1] // one', '[1 2] // two', '[1, 2] // two'],
    ['a.yaml', 'a: 1', 'a: 1\n b: 2', 'a: !Ref b\n---\na: 2'],
    ['a.toml', 'a = 1', 'a = 1\na = 2', 'a = 9223372036854775807'],
    ['a.xml', '<a/>', '<a><b></a>', '<a><b/></a>'],
    ['a.ts', 'f(1);', 'f(1;', 'f(1 satisfies number);'],
    ['a.py', 'f(1)', 'f(1', 'f(2)'],
    ['a.go', 'package a', 'package a\nfunc f() {', 'package b'],
  ]) {
    it(`must still parse: ${path}`, async () => {
      assert.match(await refusal(...rewrite(path, before, broken)), /no longer parses: line \d/);
      assert.deepEqual(await changes(...rewrite(path, before, sound)), { [path]: `${sound}\n` });
    });
  }

  it('may stay broken if it was', async () => {
    assert.deepEqual(await changes(...rewrite('a.json', '{{ a }}', '{{ b }}')), {
      'a.json': '{{ b }}\n',
    });
  });
});
