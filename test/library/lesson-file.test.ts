import fc from 'fast-check';
import assert from 'node:assert/strict';
import { parse as parseYaml } from 'yaml';
import {
  formatInstruction,
  instructionId,
  parseInstruction,
} from '../../src/library/instructions/instruction';
import {
  editLesson,
  formatLesson,
  lessonId,
  parseLesson,
} from '../../src/library/lessons/lesson-file';
import { sampleLesson } from '../support/store-samples';

const read = (file: string | Uint8Array) => parseLesson(Buffer.from(file));
const withHead = (head: string) => `---\n${head}\n---\nUse cents.\n`;

describe('a lesson file', () => {
  const clean = withHead('status: trial\ndomain: money\npaths: [src/**, lib/a.js]');
  const lesson = sampleLesson('Use cents.', { domain: 'money', paths: ['src/**', 'lib/a.js'] });

  const saved = {
    'as we write it': clean,
    'with CRLF and a BOM': `\uFEFF${clean.replaceAll('\n', '\r\n')}`,
    'in UTF-16': Buffer.from(`\uFEFF${clean}`, 'utf16le'),
    'in big-endian UTF-16 with no mark': Buffer.from(clean, 'utf16le').swap16(),
    'in other letter case': withHead('Status: TRIAL\nDOMAIN: money\nPaths: [src/**, lib/a.js]'),
    'with a comma-separated string': withHead(
      'status: trial\ndomain: money\npaths: src/**, lib/a.js',
    ),
    'with comments and a block list': withHead(
      "# why\nstatus: 'trial' # it's new\ndomain: money\npaths:\n- src/** # all\n- \"lib/a.js\"",
    ),
    'with Windows paths': withHead('status:trial\ndomain: money\npaths: [src\\**, lib\\a.js,]'),
    'with keys of its own': clean.replace('status', 'owner:\n  status: boss\nstatus'),
    'after blank lines': `\n\n${clean.trim()}`,
  };
  for (const [how, file] of Object.entries(saved)) {
    it(`reads the same ${how}`, () => assert.deepEqual(read(file), { value: lesson, flaws: [] }));
  }

  const globs = {
    '**/*.ts': ['**/*.ts'],
    '[*.ts, src/{a,b}/**]': ['*.ts', 'src/{a,b}/**'],
    'app/[id]/**, "a,b"': ['app/[id]/**', 'a,b'],
    '\n  - *.ts\n  - c#/**': ['*.ts', 'c#/**'],
    '[\n  a,\n  b\n]': ['a', 'b'],
    '': [],
  };
  for (const [typed, paths] of Object.entries(globs)) {
    it(`takes the paths ${JSON.stringify(typed)}`, () => {
      assert.deepEqual(read(withHead(`paths: ${typed}`)).value?.paths, paths);
    });
  }

  it('is an approved lesson without front matter', () => {
    const text = 'Money\n=======\nUse cents.';
    assert.deepEqual(read(text).value, sampleLesson(text, { status: 'approved' }));
  });

  const broken: [string, number, RegExp][] = [
    ['---\n<<<<<<< HEAD\nstatus: trial\n=======\n>>>>>>> theirs\n---\nText', 2, /merge conflict/],
    ['---\nstatus: trial\nText', 1, /never ends/],
    [withHead('domain: a\nstatus: aproved'), 3, /"aproved" is unknown/],
    [withHead('status: trial\nStatus: retired'), 3, /twice/],
    [withHead('paths: [a, b'), 2, /quotes and brackets/],
    [withHead('domain: a\njust words'), 3, /key: value/],
    ['---\nstatus: trial\n---\n\n', 4, /no text/],
  ];
  for (const [file, line, message] of broken) {
    it(`names the line of ${message.source}`, () => {
      const { value, flaws } = read(file);
      assert.equal(value, undefined);
      assert.equal(flaws[0].line, line);
      assert.match(flaws[0].message, message);
    });
  }

  it('warns of settings that have no effect', () => {
    assert.match(read(withHead('path: src/**')).flaws[0].message, /Did you mean "paths"/);
    assert.match(read('status: retired\n---\nText').flaws[0].message, /counts as text/);
  });

  it('keeps its bytes and id from release to release', () => {
    assert.equal(formatLesson(lesson), clean.replace('src/**, lib/a.js', 'lib/a.js, src/**'));
    assert.equal(lessonId(lesson), 'use-cents-d11af4e8');
    assert.equal(
      lessonId({ ...lesson, text: ' Use cents.\r\n', paths: ['lib/a.js', 'src/**'] }),
      'use-cents-d11af4e8',
    );
  });

  it('holds any content as valid YAML, under a safe name', () => {
    const odd = fc.constantFrom(
      '---',
      'no',
      '*',
      '"',
      "'",
      ' #',
      ',',
      '[',
      '{',
      ': ',
      '\n',
      'é',
      '..',
    );
    const piece = fc.oneof(odd, fc.string({ unit: 'grapheme', maxLength: 4 }));
    const text = fc
      .array(piece, { minLength: 1, maxLength: 5 })
      .map((pieces) => pieces.join('').trim())
      .filter(Boolean);

    fc.assert(
      fc.property(text, text, text, (body, domain, path) => {
        const content = sampleLesson(body, { domain, paths: [`a/${path}`] });
        const file = formatLesson(content);
        assert.deepEqual(read(file).value, content);
        assert.deepEqual(parseYaml(file.split(/^---$/m)[1]).paths, content.paths);
        assert.match(lessonId(content), /^[a-z0-9][a-z0-9-]{0,60}-[0-9a-f]{8}$/);

        assert.deepEqual(parseInstruction(Buffer.from(formatInstruction({ text: body }))).value, {
          text: body,
        });
        assert.notEqual(
          instructionId({ text: body }),
          instructionId({ text: body, parent: domain }),
        );
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('editing a lesson', () => {
  const edited = (file: string, edit: object) =>
    Buffer.from(editLesson(Buffer.from(file), edit)).toString();

  it('keeps unknown keys, comments, the BOM and line ends', () => {
    const before =
      '\uFEFF---\n# ours\nStatus: trial   # new\nowner: {a: 1}\npaths:\n  - a\n---\n\nText\n';
    const after =
      '\uFEFF---\n# ours\nStatus: approved   # new\nowner: {a: 1}\npaths: ["*.b"]\ndomain: d\n---\n\nText\n';
    const edit = { status: 'approved', domain: 'd', paths: ['*.b'] };
    assert.equal(edited(before.replaceAll('\n', '\r\n'), edit), after.replaceAll('\n', '\r\n'));
  });

  it('keeps UTF-16', () => {
    const wide = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16();
    assert.deepEqual(editLesson(wide('Old\r\n'), { text: 'Néw' }), wide('Néw\r\n'));
  });

  it('adds front matter only when there is something to put there', () => {
    assert.equal(edited('Text', { status: 'approved', domain: '' }), 'Text');
    assert.equal(edited('Text', { status: 'retired' }), '---\nstatus: retired\n---\nText');
  });

  it('clears a domain', () => {
    assert.equal(
      edited(withHead('status: trial\ndomain: a'), { domain: '' }),
      withHead('status: trial'),
    );
  });
});
