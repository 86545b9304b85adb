import assert from 'node:assert/strict';
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cached, openCache } from '../../src/base/store/cache';
import { openParts } from '../../src/base/store/folder-parts';
import { isFresh } from '../../src/base/store/stored-file';
import { DEFAULT_CONFIG } from '../../src/library/config';
import { searchOf, startIndex } from '../../src/library/episodes/bm25';
import { openEpisodeStore } from '../../src/library/episodes/episode-store';
import { wordSimilarities } from '../../src/library/episodes/similarity';
import { populationOf } from '../../src/library/instructions/population';
import { reportLibrary } from '../../src/library/report';
import { openStore } from '../../src/library/store';
import { developer, closeModels } from '../support/cli';
import { textSource, writeLargeLibrary } from '../support/large-library';
import { temporaryFolder, writeFiles } from '../support/repository';
import { sampleGroup } from '../support/store-samples';

const CACHE = '.grpo/local/cache';
const SIZE = { lessons: 20, evidenceFiles: 500, episodes: 1000 };

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .sort();

/** A fresh file is never cached, and one whose time happens to be round stays fresh for seconds. */
async function settle(root: string) {
  while (filesIn(root).some((path) => isFresh(statSync(path)))) await sleep(20);
}

describe("a large library's cache", () => {
  afterEach(closeModels);

  /** All that a new process makes of the library. */
  async function opened(root: string) {
    const store = openStore({ root });
    const { catalogue, problems } = await openEpisodeStore({ root }).load();
    const library = await store.library();
    return {
      report: await reportLibrary({ store }),
      narrow: populationOf(library, { ...DEFAULT_CONFIG.instructions, window: 2 }).variants,
      evidence: library.evidence,
      waiting: library.waiting,
      episodes: [catalogue.outlines, catalogue.episode(700), problems],
      similar: wordSimilarities(catalogue.index(), textSource(1).situation()),
    };
  }

  it('gives what the files give, after every kind of change to either', async () => {
    const root = temporaryFolder();
    await writeLargeLibrary(root, SIZE);
    const fileIn = (folder: string, at = 0) => filesIn(join(root, '.grpo', folder))[at];
    const inCache = (damage: (path: string) => void) => () =>
      filesIn(join(root, CACHE)).forEach(damage);
    /** It keeps the file's size, time and inode. */
    const edit = (path: string, from: RegExp, to: string) => {
      utimesSync(path, 1, 1);
      writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
      utimesSync(path, 1, 1);
    };
    utimesSync(fileIn('evidence'), 1, 1);
    await settle(root);
    let before = await opened(root);
    assert.deepEqual(readdirSync(join(root, CACHE)), ['episodes', 'evidence', 'folds', 'words']);

    const changes = {
      'edited evidence': () => edit(fileIn('evidence'), /"firstReward":1/g, '"firstReward":0'),
      'deleted evidence': () => rmSync(fileIn('evidence', 1)),
      'broken evidence': () => writeFileSync(fileIn('evidence', 200), '<<<<<<<'),
      'waiting evidence': () => openStore({ root }).change(() => ({ events: [sampleGroup('a')] })),
      'an edited lesson': () => edit(fileIn('lessons'), /When/, 'Once'),
      'edited episodes': () => edit(fileIn('local/episodes'), /"failure":"f/g, '"failure":"x'),
    };
    const damages = {
      'flipped bits': inCache((path) => {
        const bytes = readFileSync(path);
        bytes[bytes.length >> 1] ^= 1;
        writeFileSync(path, bytes);
      }),
      'a torn cache': inCache((path) => writeFileSync(path, readFileSync(path).subarray(0, 40))),
    };

    for (const [what, change] of Object.entries(changes)) {
      await change();
      await settle(root);
      const found = await opened(root);
      assert.notDeepEqual(found, before, what);
      rmSync(join(root, CACHE), { recursive: true });
      assert.deepEqual(found, (before = await opened(root)), what);
    }
    for (const [what, damage] of Object.entries(damages)) {
      damage();
      assert.deepEqual(await opened(root), before, what);
    }
  });

  it('spares the reading of unchanged files, and goes when the folder is small again', async () => {
    const root = temporaryFolder();
    const names = Array.from({ length: 500 }, (_, index) => `f/${index}.md`);
    writeFiles(root, Object.fromEntries(names.map((name) => [name, name])));
    async function filesParsed() {
      let parsed = 0;
      const format = { maxBytes: 99, parse: () => ({ value: ++parsed, flaws: [] }) };
      const folder = { root, folder: 'f', format, extensions: ['.md'], maxFiles: 999 };
      await settle(root);
      await openParts({ ...folder, sharedStart: 2, summarise: () => 0, cacheName: 'f' })();
      return parsed;
    }

    assert.deepEqual([await filesParsed(), await filesParsed()], [500, 0]);
    writeFiles(root, { 'f/123.md': 'changed' });
    assert.equal(await filesParsed(), 11);
    rmSync(join(root, 'f'), { recursive: true });
    await filesParsed();
    assert.ok(!existsSync(join(root, CACHE, 'f')));
  });

  it('takes no entry that another folder made, and writes through no link', async () => {
    const [root, clone, outside] = [temporaryFolder(), temporaryFolder(), temporaryFolder()];
    const valueIn = async (root: string, fresh: string) =>
      cached(
        await openCache(root, { name: 'a', isNeeded: true }),
        { name: 'b', key: 'c' },
        () => fresh,
      );

    assert.deepEqual(
      [await valueIn(root, 'first'), await valueIn(root, 'new')],
      ['first', 'first'],
    );
    cpSync(root, clone, { recursive: true });
    assert.equal(await valueIn(clone, 'own'), 'own');

    rmSync(join(root, CACHE), { recursive: true });
    symlinkSync(outside, join(root, CACHE));
    assert.equal(await valueIn(root, 'new'), 'new');
    assert.deepEqual(readdirSync(outside), []);
  });

  it('serves the command line, out of the sight of git', async () => {
    const user = await developer({ a: '' });
    await writeLargeLibrary(user.root, { ...SIZE, episodes: 0 });
    user.commit();
    await settle(user.root);
    const first = await user.json('lessons', 'list');
    const written = statSync(join(user.root, CACHE, 'folds/lessons')).ino;

    assert.equal(first.length, SIZE.lessons);
    assert.deepEqual(await user.json('lessons', 'list'), first);
    assert.equal(statSync(join(user.root, CACHE, 'folds/lessons')).ino, written);
    assert.equal(user.status(), '');
  });
});

describe('the index of words', () => {
  it('finds a word however far apart its uses lie', () => {
    const holders = [0, 127, 255, 17_000];
    const indexer = startIndex();
    for (let at = 0; at <= 17_000; at++) indexer.add(holders.includes(at) ? 'rare rare' : 'usual');
    const scores = [...searchOf(indexer.finish()).similarities('rare rare')];
    assert.deepEqual(
      scores.flatMap((score, at) => (score > 0 ? [[at, score.toFixed(4)]] : [])),
      holders.map((at) => [at, '1.0000']),
    );
  });
});
