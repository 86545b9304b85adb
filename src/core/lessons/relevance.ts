import MiniSearch from 'minisearch';
import type { Lesson } from '../lesson';
import { wordsOf } from '../words';

/** Scores lessons against a text, from 0 to 1 for the best. Those that share no word are absent. */
export type LessonSearch = (text: string) => Map<string, number>;

/** Words that pad any lesson, failure or import, and say nothing of the subject. */
const EMPTY_WORDS = new Set(
  wordsOf(`use always never first test fail function code return value expected actual equal strictly
    deep assert assertion true false const require import src lib node js ts py`),
);

/** `sightings` holds, by lesson, code that follows it. */
export function indexLessons(
  lessons: readonly Lesson[],
  sightings: ReadonlyMap<string, string> = new Map(),
): LessonSearch {
  const tokenize = (text: string): string[] =>
    [...new Set(wordsOf(text))].filter((word) => !EMPTY_WORDS.has(word));
  const index = new MiniSearch({ fields: ['text', 'domain', 'code'], tokenize });
  index.addAll(lessons.map((lesson) => ({ ...lesson, code: sightings.get(lesson.id) })));

  return (text) => {
    const hits = index.search(text);
    const best = hits[0]?.score ?? 1;
    return new Map(hits.map(({ id, score }) => [String(id), score / best]));
  };
}
