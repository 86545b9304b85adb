import type { LessonContent } from '../lesson';

/** All that a lesson's file holds in someone's own words, and so all that could hold a secret. */
export function wordsOfLesson({
  text,
  domain,
  paths = [],
  original,
}: Partial<Pick<LessonContent, 'text' | 'domain' | 'paths' | 'original'>>): string {
  return [text, domain, ...paths, original].filter(Boolean).join('\n');
}
