/**
 * A process that writes to a store and prints each write once it is durable.
 *
 *   store-writer.ts <root> <name> <rounds | hold>
 */
import { writeSync } from 'node:fs';
import { openEpisodeStore } from '../../src/library/episodes/episode-store';
import { notableEpisodes } from '../../src/library/episodes/notable';
import { openStore } from '../../src/library/store';
import { sampleGroup, sampleLesson, sampleRun, sampleStep } from './store-samples';

const [root, name, rounds] = process.argv.slice(2);
const store = openStore({ root });
const episodes = openEpisodeStore({ root });

if (rounds === 'hold') {
  await store.change(() => {
    writeSync(1, 'holding\n');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000);
    return {};
  });
}

for (let round = 0; round < Number(rounds); round++) {
  const id = `${name}-${round}`;

  // Each of these reads before it writes, so a lock that let two in would show as a repeated count.
  await store.change(({ evidence }) => ({
    events: [{ ...sampleGroup(id), tokens: evidence.length }],
    addLessons: round % 2 ? [] : [sampleLesson(id)],
  }));
  await store.change(({ lessons }) => {
    const count = Number(lessons.find((lesson) => lesson.id === 'counter')?.text);
    return { editLessons: [{ id: 'counter', edit: { text: String(count + 1) } }] };
  });

  const run = sampleRun(id, [sampleStep({ files: [`${id}.js`] })]);
  const put = notableEpisodes(run, { at: new Date(), window: 0 });
  await episodes.change(() => ({ put, remove: [] }));
  writeSync(1, `${id}\n`);
}
