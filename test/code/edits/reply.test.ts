import assert from 'node:assert/strict';
import { parseReply } from '../../../src/code/reply/reply';
import { block, changes, fenced, lines, refusal } from './respond';

const parse = (text: string) => parseReply({ text, cutOff: false });

const FILES = {
  'src/a.js': lines('function one() {', '  return 1;', '}'),
  'src/b.js': lines('function two() {', '  return 1;', '}'),
};
const FIXED = lines('function one() {', '  return 2;', '}');
const BARE = block('', '  return 1;', '  return 2;');
const HUNK = lines(' function one() {', '-  return 1;', '+  return 2;', ' }');
const DIFF = `--- a/src/a.js\n+++ b/src/a.js\n@@ -1,3 +1,3 @@\n${HUNK}`;

describe('the forms of a reply', () => {
  const headings = [
    ...['src/a.js', '`src/a.js`', '**src/a.js**', '### src/a.js', 'File: src/a.js', './src/a.js'],
    ...['**File:** `src/a.js`', '1. `src/a.js`:', 'src\\a.js', 'Now fix `src/a.js`, like so:'],
  ];
  const forms = {
    ...Object.fromEntries(headings.map((heading) => [`under ${heading}`, `${heading}\n${BARE}`])),
    'a fenced block': `src/a.js\n${fenced(BARE, 'js')}`,
    'a path inside the fence': fenced(`src/a.js\n${BARE}`, 'js'),
    'a path on the fence': fenced(BARE, 'js:src/a.js'),
    'a block in a list item': `1. src/a.js\n${fenced(BARE).replace(/^(?=.)/gm, '   ')}`,
    'a reply in CRLF': `src/a.js\n${BARE}`.replaceAll('\n', '\r\n'),
    'a divider too many': `src/a.js\n${BARE.replace('>>>>>>>', '=======\n>>>>>>>')}`,
    'a whole file': `src/a.js\n${fenced(FIXED, 'js')}`,
    'a definition under its own name': `**math.one**\n${fenced(FIXED)}`,
    'a path in a short sentence': `Better src/a.js\n${fenced(FIXED)}`,
    'a path in a comment': fenced(`// src/a.js\n${FIXED}`, 'js'),
    'a definition with no path': `Here it is:\n${fenced(FIXED, 'js')}`,
    'a definition and an example': fenced(FIXED) + fenced('console.log(one());\n', 'js'),
    'a definition, then the old one': `${fenced(FIXED)}It was:\n${fenced(FILES['src/a.js'])}`,
    'a block among illustrations': `${fenced('function two() {}\n')}src/a.js\n${BARE}Run:\n${fenced('npm test\n', 'sh')}`,
    'a block, then the resulting file': `src/a.js\n${BARE}src/a.js\n${fenced('function one() {}\n')}`,
    'a bare diff': `${DIFF}\n- Returns two now.\n`,
    'a fenced diff': fenced(
      `diff --git a/src/a.js b/src/a.js\nindex 1a..2b 100644\n${DIFF}`,
      'diff',
    ),
    'a diff with wrong numbers': DIFF.replace('-1,3 +1,3', '-40,9 +41,1'),
    'a diff with no numbers': DIFF.replace('-1,3 +1,3', '...'),
    'a hunk under a path': `src/a.js\n${fenced(HUNK, 'diff')}`,
  };
  for (const [name, reply] of Object.entries(forms)) {
    it(`takes ${name}`, async () => {
      assert.deepEqual(await changes(FILES, reply), { 'src/a.js': FIXED });
    });
  }

  it('continues the file in a block with no path, and moves on at the next path', async () => {
    const reply = `${block('src/b.js', 'function two() {', 'function b() {')}And:\n${BARE}src/a.js\n${BARE}`;
    assert.deepEqual(await changes(FILES, reply), {
      'src/a.js': FIXED,
      'src/b.js': FIXED.replace('one', 'b'),
    });
  });

  it('creates and deletes files', async () => {
    const reply = `${block('my docs/é.txt', '', 'x')}DELETE src/b.js\nnew.json\n${fenced('{}\n')}`;
    assert.deepEqual(await changes(FILES, reply), {
      'my docs/é.txt': 'x\n',
      'new.json': '{}\n',
      'src/b.js': null,
    });
  });

  it('creates, deletes and renames files by a diff', async () => {
    const reply = lines(
      ...['--- /dev/null', '+++ b/c.txt', '@@ -0,0 +1,2 @@', '+one', '+two'],
      ...['--- a/src/b.js', '+++ /dev/null', '@@ -1,3 +0,0 @@', '-function two() {'],
      ...['diff --git a/src/a.js b/d.js', 'rename from src/a.js', 'rename to d.js'],
      ...['--- a/src/a.js', '+++ b/d.js', '@@ -1,3 +1,3 @@', HUNK],
    );
    assert.deepEqual(await changes(FILES, reply), {
      'c.txt': 'one\ntwo\n',
      'd.js': FIXED,
      'src/a.js': null,
      'src/b.js': null,
    });
  });

  it('reads lookups, and lets them outweigh code that only illustrates', () => {
    const reply = `${fenced(FIXED)}READ src/a.js\n- \`READ b.py:10-20\`\n${fenced('FIND "to cents"\n')}`;
    assert.deepEqual(parse(reply), {
      kind: 'calls',
      calls: [
        { name: 'read', arguments: '{"path":"src/a.js"}' },
        { name: 'read', arguments: '{"path":"b.py","start_line":10,"end_line":20}' },
        { name: 'search', arguments: '{"text":"to cents"}' },
      ],
    });
  });

  it('reads a reason for giving up', () => {
    assert.deepEqual(parse('**GIVE UP:** it needs a key'), {
      kind: 'give-up',
      reason: 'it needs a key',
    });
  });

  it('takes no command from prose or from code', async () => {
    assert.equal(parse('Find the bug.\nDELETE FROM users;\nREAD THE DOCS').kind, 'unusable');
    assert.deepEqual(await changes(FILES, block('notes.txt', '', 'DELETE src/a.js')), {
      'notes.txt': 'DELETE src/a.js\n',
    });
  });

  it('refuses a block with a divider among its new lines', async () => {
    const reply = block('src/a.js', '  return 1;', '  return 2;\n=======\n  return 3;');
    assert.match(await refusal(FILES, reply), /more than one/);
  });

  it('keeps reasoning tags that are part of the code', async () => {
    const code = "const tags = ['<think>', '</think>'];";
    assert.deepEqual(await changes({}, block('t.js', '', code)), { 't.js': `${code}\n` });
  });
});

describe('an incomplete reply', () => {
  it('is unusable when cut off, however complete it looks', () => {
    const reply = parseReply({ text: `src/a.js\n${BARE}`, cutOff: true });
    assert.match(reply.kind === 'unusable' ? reply.why : '', /limit on output tokens/);
  });

  for (const [name, rest] of Object.entries({
    block: 'src/b.js\n<<<<<<< SEARCH\n  return 1;\n=======\n  ret',
    fence: 'src/b.js\n```js\nfunction two() {',
  })) {
    it(`is unusable with an unclosed ${name} after a good block`, async () => {
      assert.match(await refusal(FILES, `src/a.js\n${BARE}${rest}`), /not closed/);
    });
  }
});

describe('a Markdown file', () => {
  const README = lines(
    'Title',
    '=======',
    '',
    '```sh',
    'make',
    '```',
    '',
    '```',
    'out',
    '```',
    'end.md',
  );
  const files = { 'README.md': README };
  const expected = { 'README.md': README.replace('make', 'make all') };

  it('does not end at an inner fence', async () => {
    const whole = expected['README.md'];
    assert.deepEqual(
      await changes(files, `README.md\n${fenced(whole, 'markdown')}Done.`),
      expected,
    );
    assert.deepEqual(await changes(files, `README.md\n\`\`\`\`\n${whole}\`\`\`\``), expected);
    const edit = block('README.md', '```sh\nmake\n```', '```sh\nmake all\n```');
    assert.deepEqual(await changes(files, fenced(edit)), expected);
  });

  it('tells an underline from the divider', async () => {
    assert.deepEqual(await changes(files, block('README.md', 'Title\n=======', 'Name\n=======')), {
      'README.md': README.replace('Title', 'Name'),
    });
    assert.deepEqual(await changes(files, block('README.md', 'end.md', 'End\n=======\nx')), {
      'README.md': README.replace('end.md', 'End\n=======\nx'),
    });
  });
});
