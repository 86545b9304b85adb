/**
 * Loading and retrieval with 500 lessons, 5,000 evidence files and 10,000 episodes, times each
 * scale. The targets at scale 1 are 500 ms for a warm load and 50 ms for selection plus retrieval.
 *
 *   library [scale ...]
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { DEFAULT_CONFIG } from '../../src/library/config';
import { openEpisodeStore } from '../../src/library/episodes/episode-store';
import { openMemory } from '../../src/library/episodes/memory';
import { populationOf } from '../../src/library/instructions/population';
import { lessonIndexOf } from '../../src/library/lessons/lesson-index';
import { selectLessons } from '../../src/library/lessons/selection';
import { openStore } from '../../src/library/store';
import { textSource, writeLargeLibrary, type LibrarySize } from '../support/large-library';
import { temporaryFolder } from '../support/repository';
import { sampleGroup, sampleRun, sampleStep } from '../support/store-samples';
import { median, timed } from './support/timing';

const sizeAt = (scale: number): LibrarySize => ({
  lessons: Math.ceil(500 * scale),
  evidenceFiles: Math.ceil(5000 * scale),
  episodes: Math.ceil(10_000 * scale),
});

async function medianMs(times: number, work: (index: number) => Promise<unknown>) {
  const durations = [];
  for (let index = 0; index < times; index++) durations.push((await timed(() => work(index)))[1]);
  return Number((1000 * median(durations)).toFixed(1));
}

/** Runs in a process of its own, so that its first load is a real one. */
async function measure(root: string, size: LibrarySize) {
  const store = openStore({ root });
  const episodes = openEpisodeStore({ root });
  const config = { ...DEFAULT_CONFIG.episodes, capacity: size.episodes };
  const open = () =>
    openMemory({ store: episodes, config, now: () => new Date(), onNotice: assert.fail });
  const { signal } = new AbortController();
  const figures: Record<string, number> = {};

  figures['first load, library (ms)'] = await medianMs(1, () => store.library());
  figures['first load, episodes (ms)'] = await medianMs(1, open);
  // A copy of the evidence is folded afresh, as it is after every run.
  figures['warm load and fold, both (ms)'] = await medianMs(5, async () => {
    const loaded = await store.library();
    lessonIndexOf({ ...loaded, evidence: [...loaded.evidence] });
    populationOf(loaded, DEFAULT_CONFIG.instructions);
    await open();
  });

  const library = await store.library();
  const stored = (await episodes.load()).episodes;
  assert.deepEqual(library.problems, []);
  assert.equal(library.lessons.length, size.lessons);
  assert.equal(library.evidence.length, 2 * size.evidenceFiles);
  assert.equal(stored.length, size.episodes);

  const memory = await open();
  const text = textSource(777);
  const { lessons, search } = lessonIndexOf(library);
  figures['selection and retrieval (ms)'] = await medianMs(31, async (index) => {
    const { situation, id } = stored[Math.floor((index * stored.length) / 31)];
    const similar = { ...situation, task: text.words(14) };
    const { trials } = selectLessons({
      lessons,
      relevance: search(`${similar.task}\n${similar.failure}`),
      paths: similar.files,
      config: DEFAULT_CONFIG.lessons,
      smallModel: false,
      random: text.random,
    });
    assert.ok(trials.length > 0);
    const recalled = await memory.recall(similar, { promoted: [], alreadyShown: [], signal });
    assert.ok(recalled.some(({ episode }) => episode.id === id));
  });

  figures['record a run (ms)'] = await medianMs(3, async (index) => {
    await store.change(() => ({ events: [sampleGroup(`new-${index}`)] }));
    await memory.remember(sampleRun(`new-${index}`, [sampleStep(text.situation())]), signal);
  });
  figures['peak memory (MB)'] = Math.round(process.resourceUsage().maxRSS / 1024);
  return figures;
}

async function compare(scales: number[]) {
  const table: Record<string, Record<string, number>> = {};

  for (const scale of scales) {
    const root = temporaryFolder('library');
    await writeLargeLibrary(root, sizeAt(scale));

    const script = [...process.execArgv, fileURLToPath(import.meta.url)];
    const output = execFileSync(process.execPath, [...script, '--measure', root, String(scale)]);
    for (const [name, figure] of Object.entries<number>(JSON.parse(String(output)))) {
      table[name] = { ...table[name], [`scale ${scale}`]: figure };
    }
    rmSync(root, { recursive: true });
  }
  console.table(table);
}

const given = process.argv.slice(2);
if (given[0] === '--measure') {
  console.log(JSON.stringify(await measure(given[1], sizeAt(Number(given[2])))));
} else {
  await compare(given.length > 0 ? given.map(Number) : [1, 10]);
}
