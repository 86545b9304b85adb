/**
 * Opening and retrieval with 500 lessons, 5,000 evidence files and 10,000 episodes, times each scale.
 * To open is to check every file, fold the evidence and index the episodes, in a new process. The
 * targets are 1 s and 300 MB at scale 10 with the cache, and 50 ms for a selection at scale 1.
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

const peakMb = () => Math.round(process.resourceUsage().maxRSS / 1024);

/** Each stage runs in a process of its own, on what the one before has left. */
const STAGES = ['with no cache', 'with the cache', 'after a run'] as const;

async function measure(root: string, size: LibrarySize, stage: (typeof STAGES)[number]) {
  const store = openStore({ root });
  const episodes = openEpisodeStore({ root });
  const config = { ...DEFAULT_CONFIG.episodes, capacity: size.episodes };
  const { signal } = new AbortController();

  async function open() {
    const library = await store.library();
    populationOf(library, DEFAULT_CONFIG.instructions);
    const options = { store: episodes, config, now: () => new Date(), onNotice: assert.fail };
    return { library, ...lessonIndexOf(library), memory: await openMemory(options) };
  }

  const before = process.cpuUsage();
  const [{ library, lessons, search, memory }, seconds] = await timed(open);
  const { user, system } = process.cpuUsage(before);
  const figures: Record<string, number> = {
    [`open ${stage} (ms)`]: Math.round(1000 * seconds),
    [`open ${stage}, CPU of all threads (ms)`]: Math.round((user + system) / 1000),
    [`open ${stage}, peak memory (MB)`]: peakMb(),
  };

  const { catalogue } = await episodes.load();
  assert.deepEqual(library.problems, []);
  assert.equal(lessons.length, size.lessons);
  assert.equal(catalogue.outlines.length, size.episodes);
  // Each group gave three lessons to two candidates each.
  const uses = lessons.reduce((total, lesson) => total + lesson.uses, 0);
  assert.equal(uses, 12 * size.evidenceFiles);
  if (stage !== 'with the cache') return figures;

  figures['open again, in the same process (ms)'] = await medianMs(3, open);
  const text = textSource(777);
  figures['first search of the lessons (ms)'] = await medianMs(1, async () =>
    search(text.words(14)),
  );
  figures['selection and retrieval (ms)'] = await medianMs(31, async (index) => {
    const { situation, id } = catalogue.episode(Math.floor((index * size.episodes) / 31));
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

  figures['selection, peak memory (MB)'] = peakMb();

  figures['record a run and fold again (ms)'] = await medianMs(1, async () => {
    await store.change(() => ({ events: [sampleGroup('new')] }));
    await memory.remember(sampleRun('new', [sampleStep(text.situation())]), signal);
    await open();
  });
  figures['record a run, peak memory (MB)'] = peakMb();
  return figures;
}

async function compare(scales: number[]) {
  const table: Record<string, Record<string, number>> = {};

  for (const scale of scales) {
    const root = temporaryFolder('library');
    await writeLargeLibrary(root, sizeAt(scale));

    const script = [...process.execArgv, fileURLToPath(import.meta.url), '--measure'];
    for (const stage of STAGES) {
      const output = execFileSync(process.execPath, [...script, root, String(scale), stage]);
      for (const [name, figure] of Object.entries<number>(JSON.parse(String(output)))) {
        table[name] = { ...table[name], [`scale ${scale}`]: figure };
      }
    }
    rmSync(root, { recursive: true });
  }
  console.table(table);
}

const given = process.argv.slice(2);
if (given[0] === '--measure') {
  console.log(JSON.stringify(await measure(given[1], sizeAt(Number(given[2])), given[3])));
} else {
  await compare(given.length > 0 ? given.map(Number) : [1, 10]);
}
