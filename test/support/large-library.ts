/** A synthetic `.grpo/` of any size, for timing. Its words are as unevenly common as real ones. */
import type { Situation } from '../../src/library/episodes/episode';
import { openEpisodeStore } from '../../src/library/episodes/episode-store';
import { notableEpisodes } from '../../src/library/episodes/notable';
import { formatEvidence } from '../../src/library/evidence/evidence-layout';
import { BUILT_IN } from '../../src/library/instructions/built-in';
import { formatLesson, lessonId } from '../../src/library/lessons/lesson-file';
import { wordingOf } from '../../src/library/lessons/trials';
import { writeFiles } from './repository';
import { sampleGroup, sampleLesson, sampleRun, sampleStep } from './store-samples';

const VOCABULARY = 20_000;
const SYLLABLES = [...'bkmnprtvz'].flatMap((first) => [...'aiou'].map((vowel) => first + vowel));

export interface LibrarySize {
  lessons: number;
  evidenceFiles: number;
  episodes: number;
}

export function textSource(seed: number) {
  // The product's generator hashes each draw, which is too slow for millions of words.
  let state = seed;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;

  function word() {
    let text = '';
    const rank = Math.floor(VOCABULARY ** random()) + SYLLABLES.length;
    for (let rest = rank; rest > 0; rest = Math.floor(rest / SYLLABLES.length)) {
      text += SYLLABLES[rest % SYLLABLES.length];
    }
    return text;
  }
  const words = (count: number) => Array.from({ length: count }, word).join(' ');

  function situation(): Situation {
    const target = `test/${word()}.test.js > ${words(5)}`;
    const failure = `FAILED ${target}\nAssertionError: ${words(40)}`;
    return { task: words(14), targets: [target], files: [`src/${word()}.js`], failure };
  }
  return { random, word, words, situation };
}

export async function writeLargeLibrary(root: string, size: LibrarySize) {
  const { random, word, words, situation } = textSource(12345);
  const timeOf = (index: number) => new Date(Date.UTC(2025, 0, 1) + index * 600_000);

  const wordingById = new Map();
  const ids = Array.from({ length: size.lessons }, (_, index) => {
    const lesson = sampleLesson(`When ${words(24)}.`, {
      domain: SYLLABLES[index % 10],
      paths: index % 2 ? [`src/${word()}/**`] : [],
    });
    writeFiles(root, { [`.grpo/lessons/${lessonId(lesson)}.md`]: formatLesson(lesson) });
    wordingById.set(lessonId(lesson), wordingOf(lesson.text));
    return lessonId(lesson);
  });

  function group(id: string, at: Date) {
    const sample = sampleGroup(id, at.toISOString());
    const trials = Array.from({ length: 3 }, () => ids[Math.floor(random() * ids.length)]);
    const candidates = Array.from({ length: 4 }, (_, index) => ({
      ...sample.candidates[random() < 0.5 ? 0 : 1],
      instruction: BUILT_IN[Math.floor(random() * BUILT_IN.length)].id,
      lessons: trials.filter((_, trial) => (index + trial) % 2 === 0),
    }));
    const wordings = Object.fromEntries(trials.map((lesson) => [lesson, wordingById.get(lesson)]));
    return { ...sample, task: `task-${id}`, trials, wordings, candidates };
  }

  for (let index = 0; index < size.evidenceFiles; index++) {
    const events = [0, 1].map((one) => group(`run-${index}-${one}`, timeOf(index)));
    const [{ month, name, text }] = formatEvidence(events);
    writeFiles(root, { [`.grpo/evidence/${month}/${name}`]: text });
  }

  const put = Array.from({ length: size.episodes }, (_, index) => {
    const ending = index % 2 ? { reward: 0, outcome: words(20) } : {};
    const run = sampleRun(`run-${index}`, [
      sampleStep(situation(), { diff: words(90), ...ending }),
    ]);
    return notableEpisodes(run, { at: timeOf(index), window: 2 })[0];
  });
  await openEpisodeStore({ root }).change(() => ({ put, remove: [] }));
}
