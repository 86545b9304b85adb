import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { openFolder } from '../../src/base/store/stored-folder';
import { DEFAULT_CONFIG } from '../../src/library/config';
import { lessonId } from '../../src/library/lessons/lesson-file';
import { openStore } from '../../src/library/store';
import { makeRepository, temporaryFolder, writeFiles } from '../support/repository';
import { sampleGroup, sampleLesson } from '../support/store-samples';

const lesson = sampleLesson('When summing prices, use cents.');
const lessonFile = `.grpo/lessons/${lessonId(lesson)}.md`;
const idsOf = (items: readonly { id: string }[]) => items.map(({ id }) => id);
const evidenceText = (...events: object[]) => JSON.stringify({ version: 1, events }, null, 1);

function setUp(files = {}) {
  const repository = makeRepository({ 'a.js': '', ...files });
  const untracked = () =>
    repository
      .status()
      .split('\n')
      .filter(Boolean)
      .map((line) => line.slice(3));
  return { ...repository, untracked, store: openStore({ root: repository.root }) };
}

describe('the library', () => {
  it('creates nothing by being read', async () => {
    const { root, store } = setUp();
    assert.deepEqual(await store.config(), DEFAULT_CONFIG);
    assert.deepEqual((await store.library()).problems, []);
    assert.equal(existsSync(join(root, '.grpo')), false);
  });

  it('hands out the same arrays until a file changes, however quickly', async () => {
    const { store, write } = setUp({
      '.grpo/evidence/2026-03/a.json': evidenceText(sampleGroup('a')),
    });
    for (const text of ['One.', 'Two.', 'Six.']) {
      write({ '.grpo/lessons/Mine.MD': text });
      const [first, second] = [await store.library(), await store.library()];
      assert.deepEqual(
        first.lessons.map((one) => [one.id, one.text]),
        [['Mine', text]],
      );
      assert.equal(first.lessons, second.lessons);
      assert.equal(first.evidence, second.evidence);
    }
  });

  for (const text of ['A person rewrote this.', '<<<<<<< HEAD\nA\n=======\nB\n>>>>>>> b\n']) {
    it(`never overwrites ${JSON.stringify(text.slice(0, 12))}`, async () => {
      const { store, status } = setUp({ [lessonFile]: text });
      await store.change(() => ({ addLessons: [lesson], events: [sampleGroup('a')] }));
      assert.equal(status(), '');
    });
  }

  it('edits a lesson in its own file', async () => {
    const { store, read } = setUp({ '.grpo/lessons/team/Mine.MD': 'Text\r\n' });
    const editLessons = [{ id: 'Mine', edit: { status: 'retired' as const } }];
    await store.change(() => ({ editLessons }));
    assert.equal(read('.grpo/lessons/team/Mine.MD'), '---\r\nstatus: retired\r\n---\r\nText\r\n');
  });

  it('writes no part of a change that has a bad part', async () => {
    const { store, status } = setUp({
      '.grpo/lessons/torn.md': '---\n',
      '.grpo/lessons/ok.md': 'A',
    });
    const refusals = [
      [{ id: '../../a', edit: {} }, /No lesson has the id/],
      [{ id: 'torn', edit: { text: 'A' } }, /torn.md:1/],
      [{ id: 'ok', edit: { text: ' ' } }, /no text/],
      [{ id: 'ok', edit: { text: 'a'.repeat(70_000) } }, /limit of 64 KB/],
    ] as const;

    for (const [edit, message] of refusals) {
      const change = { addLessons: [lesson], events: [sampleGroup('a')], editLessons: [edit] };
      await assert.rejects(
        store.change(() => change),
        { name: 'Fault', message },
      );
    }
    assert.equal(status(), '');
    assert.deepEqual((await store.library()).evidence, []);
  });

  it('reports each broken file and loads the rest', async () => {
    const { store } = setUp({
      '.grpo/config.json': '{\n"candidates": 0}',
      '.grpo/lessons/README.md': 'What this folder is.',
      '.grpo/lessons/big.md': 'a'.repeat(70_000),
      '.grpo/lessons/good.md': 'Good.',
      '.grpo/lessons/more/good.md': 'A twin.',
      '.grpo/lessons/note.txt': 'Misnamed.',
      '.grpo/evidence/2026-03/a.json': evidenceText(sampleGroup('a')),
      '.grpo/evidence/2026-03/b.json': '{\n"version": 2}',
      '.grpo/evidence/2026-03/c.json': '{"version": 1,\n"events": [{',
      '.grpo/evidence/2026-03/d.json': evidenceText({ ...sampleGroup('d'), tokens: 'many' }),
    });
    const { lessons, evidence, problems } = await store.library();

    assert.deepEqual(idsOf([...lessons, ...evidence]), ['good', 'a']);
    assert.deepEqual(
      problems.map(({ file, line, severity }) => `${file}:${line} ${severity}`).sort(),
      [
        '.grpo/config.json:2 error',
        '.grpo/evidence/2026-03/b.json:2 error',
        '.grpo/evidence/2026-03/c.json:2 error',
        '.grpo/evidence/2026-03/d.json:4 warning',
        '.grpo/lessons/big.md:1 error',
        '.grpo/lessons/more/good.md:1 error',
        '.grpo/lessons/note.txt:1 warning',
      ],
    );
    await assert.rejects(store.config(), { name: 'Fault', message: /config.json:2/ });
  });

  it('reads nothing of a folder that is over its limit', async () => {
    const root = temporaryFolder();
    writeFiles(root, { 'f/a.md': '', 'f/b.md': '' });
    const format = { maxBytes: 1, parse: () => assert.fail() };
    const folder = openFolder({ root, folder: 'f', format, extensions: ['.md'], maxFiles: 1 });
    assert.match((await folder.read()).problems[0].message, /2 files, over the limit of 1/);
  });

  for (const link of ['.grpo', '.grpo/lessons', '.grpo/local', '.grpo/evidence/2026-03']) {
    it(`neither reads nor writes through a link at ${link}`, async () => {
      const { root, store } = setUp();
      const outside = temporaryFolder();
      writeFiles(outside, { 'x.md': 'Outside.', 'lessons/x.md': 'Outside.' });
      mkdirSync(join(root, link, '..'), { recursive: true });
      symlinkSync(outside, join(root, link));

      const { lessons, problems } = await store.library();
      assert.deepEqual(lessons, []);
      assert.deepEqual(
        problems.map(({ file }) => file),
        [link],
      );

      const change = store.change(() => ({ addLessons: [lesson], events: [sampleGroup('a')] }));
      await assert.rejects(change, { name: 'Fault', message: /link/ });
      assert.equal(readdirSync(outside, { recursive: true }).length, 3);
    });
  }

  it('does not read a linked file', async () => {
    const { root, store } = setUp({ '.grpo/lessons/a.md': 'A', 'private.txt': 'Private.' });
    symlinkSync('../../private.txt', join(root, '.grpo/lessons/b.md'));
    assert.deepEqual(idsOf((await store.library()).lessons), ['a']);
  });
});

describe('evidence', () => {
  it('waits unseen, counts at once, and goes out as one file with a lesson', async () => {
    const { store, untracked, read } = setUp();
    const late = sampleGroup('a', '2026-04-01T00:00:00.500Z');
    const early = sampleGroup('b', '2026-04-01T00:00:00Z');
    await store.change(() => ({ events: [late] }));
    await store.change(() => ({ events: [early, late] }));

    assert.deepEqual(untracked(), []);
    assert.deepEqual((await store.library()).evidence, [early, late]);
    assert.equal((await store.library()).waiting.size, 2);

    await store.change(() => ({ addLessons: [lesson] }));
    const [shared, ...others] = untracked();
    assert.match(shared, /^\.grpo\/evidence\/2026-04\/[\w-]+\.json$/);
    assert.deepEqual(others, [lessonFile]);
    assert.deepEqual(JSON.parse(read(shared)), { version: 1, events: [early, late] });
    assert.equal((await store.library()).waiting.size, 0);
  });

  it('waits again after git clean, or on a branch that lacks it', async () => {
    const { store, git, commit, untracked } = setUp();
    await store.change(() => ({ events: [sampleGroup('a')], share: true }));
    const shared = untracked();

    git('clean', '-fdq');
    assert.equal((await store.library()).waiting.size, 1);
    await store.change(() => ({ share: true }));
    assert.deepEqual(untracked(), shared);

    git('switch', '-qc', 'topic');
    commit();
    git('switch', '-q', 'main');
    assert.deepEqual(idsOf((await store.library()).evidence), ['a']);
  });

  it('drops a local copy a month after it went out, and never before it did', async () => {
    const { root, store } = setUp();
    const copies = () => readdirSync(join(root, '.grpo/local/evidence'));
    const age = () => utimesSync(join(root, '.grpo/local/evidence', copies()[0]), 1e9, 1e9);
    const share = () => store.change(() => ({ share: true }));

    await store.change(() => ({ events: [sampleGroup('a')] }));
    age();
    await share();
    await share();
    assert.equal(copies().length, 1);
    age();
    await share();
    assert.deepEqual(copies(), []);
  });

  it("passes over a later release's events and keys, and shares them whole", async () => {
    const { store, write, read, untracked } = setUp();
    const events = [
      { ...sampleGroup('a'), novel: 'a "quoted", {odd} \\ value' },
      { id: 'b', at: '2026-03-02T00:00:00Z', type: 'novel' },
    ];
    await store.change(() => ({}));
    write({ '.grpo/local/evidence/x.json': evidenceText(...events) });
    await store.change(() => ({ share: true }));

    const { evidence, problems, waiting } = await store.library();
    assert.deepEqual([evidence, problems, waiting.size], [[sampleGroup('a')], [], 0]);
    assert.deepEqual(JSON.parse(read(untracked()[0])).events, events);
  });

  it('splits what would be too large a file', async () => {
    const { store, untracked } = setUp();
    const events = ['a', 'b', 'c'].map((id) => ({ ...sampleGroup(id), task: id.repeat(1e6) }));
    await store.change(() => ({ events, share: true }));
    assert.equal(untracked().length, 2);
    assert.deepEqual(idsOf((await store.library()).evidence), ['a', 'b', 'c']);
  });
});
