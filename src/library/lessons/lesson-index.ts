import type { Library } from '../library';
import type { LessonReport } from './lesson';
import { indexLessons, type LessonSearch } from './relevance';
import { reportLessons } from './report';

/** The lessons with their evidence folded in, ready to be searched. */
export interface LessonIndex {
  readonly lessons: readonly LessonReport[];
  readonly search: LessonSearch;
}

const lessonIndexes = new WeakMap<Library['lessons'], LessonIndex & Pick<Library, 'evidence'>>();

/** Folded once for as long as the store's files are unchanged. */
export function lessonIndexOf(library: Library): LessonIndex {
  const known = lessonIndexes.get(library.lessons);
  if (known?.evidence === library.evidence) return known;

  const search = known?.search ?? indexLessons(library.lessons);
  const lessonIndex = { lessons: reportLessons(library), search, evidence: library.evidence };
  lessonIndexes.set(library.lessons, lessonIndex);
  return lessonIndex;
}

export function sizeOf({ lessons }: LessonIndex): number {
  return lessons.filter(({ status }) => status !== 'retired').length;
}
