import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import assert from 'node:assert/strict';
import { withBlock, withoutBlock } from '../../src/export/block';
import { pagesOf } from '../../src/export/contents';
import { FORMATS } from '../../src/export/formats';
import { inert } from '../../src/export/inert';
import { asCommaList, explicitGlobs } from '../../src/library/rule-files/globs';
import { withoutBlocks } from '../../src/library/rule-files/markers';

const RUNS = { seed: 9, numRuns: 300 };
const SETTINGS = { budget: 8000, instruction: true };
const SHARED = { path: 'AGENTS.md', isOwn: false };

const madeOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 14 });

const prose = madeOf(
  '# Rules',
  '- Be brief.',
  'café',
  ' ',
  '\n',
  '\n',
  '\r\n',
  '\r',
  '---',
  '<!-- x -->',
);
const awkward = madeOf(
  ...[
    '<!-- grpo:end -->',
    '<!-- grpo:begin -->',
    '<!--',
    '-->',
    '---',
    '\n',
    ' ',
    '\\',
    '`',
    '```',
  ],
  ...[
    '@docs/a.md',
    '!',
    '# ',
    '- ',
    '1. ',
    '> ',
    '~~~',
    '[a]: b',
    '<b>',
    '*',
    '_',
    'é→',
    '\u202e',
    'x',
  ],
).filter((text) => inert(text) !== '');

const ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\uFEFF${text}`),
  (text) => Buffer.from(`é${text}`, 'latin1'),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
];
const file = fc.tuple(fc.constantFrom(...ENCODINGS), prose).map(([encode, text]) => encode(text));

function pageOf(...texts: string[]) {
  const lessons = texts.map((text, index) => ({ id: `${index}`, text: inert(text), globs: [] }));
  return pagesOf(FORMATS['agents-md'].layout, { lessons })[0];
}
const exported = (bytes, ...texts) => Buffer.from(withBlock(bytes, pageOf(...texts), SETTINGS));

describe('the marked block', () => {
  it('is repeatable, replaceable and removable, whatever the file and the lessons', () => {
    const property = fc.property(file, awkward, awkward, (original, first, second) => {
      const once = exported(original, first);
      assert.deepEqual(once.subarray(0, original.length), original);
      assert.deepEqual(exported(once, first), once);

      const replaced = exported(once, second, 'Another.');
      assert.deepEqual(replaced, exported(original, second, 'Another.'));
      assert.deepEqual(Buffer.from(withoutBlock(replaced, SHARED)!), original);
    });
    fc.assert(property, RUNS);
  });

  it('leaves what was typed around it, and shows a candidate nothing else', () => {
    const property = fc.property(prose, prose, awkward, (above, below, lesson) => {
      const around = (block) => `${above}\n${block}${below}`;
      const edited = Buffer.from(around(exported(null, 'Old.')));
      const updated = exported(edited, lesson, 'New.').toString();

      assert.equal(updated, around(exported(null, lesson, 'New.')));
      const words = (text) => text.replace(/\s+/g, '');
      assert.equal(words(withoutBlocks(updated)), words(above + below));
    });
    fc.assert(property, RUNS);
  });

  it('holds each lesson as one bullet of text, with no comment, import or command', () => {
    const markdown = new MarkdownIt({ html: true });
    const property = fc.property(awkward, (lesson) => {
      const bullet = `- ${inert(lesson)}`;
      const tokens = markdown.parse(bullet, {});
      const opened = tokens.map(({ type }) => type).filter((type) => !type.endsWith('_close'));
      assert.deepEqual(opened, ['bullet_list_open', 'list_item_open', 'paragraph_open', 'inline']);

      for (const { type, content } of tokens[3].children!) {
        assert.notEqual(type, 'html_inline');
        if (type === 'text') assert.doesNotMatch(content, /(^|\s)@\w/);
      }
      assert.doesNotMatch(bullet, /<!-- grpo:|\s!`|```!|\u202e/);
    });
    fc.assert(property, RUNS);
  });

  it('keeps ordinary lessons word for word', () => {
    for (const text of [
      'Use `Array<T>` and `@scope/name`; mail dev@example.invalid if a < b && c > d.',
      'Put `<!-- prettier-ignore -->` before tables, and call `format!` (not *concat*).',
      '--force is never needed in src/**/*.ts.',
    ]) {
      assert.equal(inert(text), text);
    }
    assert.equal(
      inert('Read @docs/money.md, then\n@Override.'),
      'Read `@docs/money.md`, then `@Override`.',
    );
  });

  it('spells what a legacy file cannot hold as references', () => {
    const text = exported(Buffer.from('café\n', 'latin1'), 'a → b').toString('latin1');
    assert.match(text, /^café\n[^]*- a &#8594; b\n/);
  });

  it('is left alone once a formatter has rewrapped it', () => {
    const lesson = 'Keep *money* in cents.';
    const formatted = Buffer.from(
      exported(null, lesson).toString().replace('- Keep *money* in', '* Keep _money_\n  in'),
    );
    assert.deepEqual(exported(formatted, lesson), formatted);
    assert.notDeepEqual(exported(formatted, 'Keep *money* in pence.'), formatted);
  });

  it('is not confused with an example of it', () => {
    const example = '```md\n<!-- grpo:begin -->\nYours.\n<!-- grpo:end -->\n```\n';
    const written = exported(Buffer.from(example), 'Ours.');
    assert.equal(Buffer.from(withoutBlock(written, SHARED)!).toString(), example);
  });

  const [BEGIN, END] = ['<!-- grpo:begin -->\n', '<!-- grpo:end -->\n'];
  for (const [text, complaint] of [
    [`a\n${BEGIN}mine\n`, /AGENTS\.md:2 has an opening marker with no closing/],
    [END + BEGIN, /:1 has a closing marker with no opening/],
    [BEGIN + BEGIN + END, /:1 has an opening marker with no closing/],
    [BEGIN + END + BEGIN + END, /:3 has a marker after the block/],
    [`${BEGIN}<!-- grpo:end --> Mine.\n`, /:2 has a marker that .* shares its line/],
    [`<!-- grpo:begin version=2 -->\n${END}`, /newer GRPO Lessons/],
    ['a\0b', /is not text/],
  ] as const) {
    it(`is refused in ${JSON.stringify(text)}`, () => {
      assert.throws(() => exported(Buffer.from(text), 'A lesson.'), complaint);
      assert.throws(() => withoutBlock(Buffer.from(text), SHARED), complaint);
    });
  }
});

describe("a lesson's paths, for another agent", () => {
  const files = ['src/billing/tax.ts', 'src/a.ts', 'docs/Makefile'];

  it('say outright what a folder or a bare name means', () => {
    assert.deepEqual(
      explicitGlobs(['./src/billing/', '*.ts', 'Makefile', 'src/a.ts', 'docs/**'], {
        files,
        submodules: [],
      }),
      ['**/*.ts', '**/Makefile', 'docs/**', 'src/a.ts', 'src/billing/**'],
    );
  });

  it('hold no comma of their own where commas divide them, and no second line', () => {
    assert.equal(asCommaList(['{a,b}/*.{c,d}', 'e,f']), 'a/*.c,a/*.d,b/*.c,b/*.d,e?f');
    assert.equal(asCommaList(['{a,b}'.repeat(40)]).split(',').length, 64);
    assert.deepEqual(explicitGlobs(['a/b\n---'], { files, submodules: [] }), ['a/b?---']);
  });
});

describe('front matter', () => {
  it("has our keys set back, and keeps a person's", () => {
    const page = { path: 'SKILL.md', frontMatter: '---\nname: ours\n---\n', body: 'A lesson.' };
    const written = Buffer.from(withBlock(null, page, SETTINGS)).toString();
    const theirs = 'allowed-tools:\n  - Read\n- Grep\n';
    const edited = written.replace('name: ours\n', `name: mine\n${theirs}`);
    assert.equal(
      Buffer.from(withBlock(Buffer.from(edited), page, SETTINGS)).toString(),
      written.replace('name: ours\n', `name: ours\n${theirs}`),
    );
  });
});
