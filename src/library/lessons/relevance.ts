import MiniSearch from 'minisearch';
import { wordsOf } from '../../base/text/words';
import type { Lesson, LessonContent } from './lesson';

/** Scores lessons against a text, from 0 to 1 for the best. Those that share no word are absent. */
export type LessonSearch = (text: string) => Map<string, number>;

/** Words that pad any lesson, failure or import, and say nothing of the subject. */
const EMPTY_WORDS = new Set(
  wordsOf(`use always never first test fail function code return value expected actual equal strictly
    deep assert assertion true false const require import src lib node js ts py`),
);

/** `useSites` holds, by lesson, code that follows it. */
export function indexLessons(
  lessons: readonly Lesson[],
  useSites: ReadonlyMap<string, string> = new Map(),
): LessonSearch {
  const tokenize = (text: string): string[] =>
    [...new Set(wordsOf(text))].filter((word) => !EMPTY_WORDS.has(word));
  const index = new MiniSearch({ fields: ['text', 'domain', 'code'], tokenize });
  index.addAll(lessons.map((lesson) => ({ ...lesson, code: useSites.get(lesson.id) })));

  return (text) => {
    const hits = index.search(text);
    const best = hits[0]?.score ?? 1;
    return new Map(hits.map(({ id, score }) => [String(id), score / best]));
  };
}

/** All that a lesson's file holds in someone's own words, and so all that could hold a secret. */
export function wordsOfLesson({
  text,
  domain,
  paths = [],
  original,
}: Partial<Pick<LessonContent, 'text' | 'domain' | 'paths' | 'original'>>): string {
  return [text, domain, ...paths, original].filter(Boolean).join('\n');
}
