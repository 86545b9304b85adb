import { folded, hasFolds } from '../folds';
import type { Library } from '../library';
import type { LessonReport } from './lesson';
import { indexLessons, type LessonSearch } from './relevance';
import { reportLessons } from './report';

/** The lessons with their evidence folded in, ready to be searched. */
export interface LessonIndex {
  readonly lessons: readonly LessonReport[];
  readonly search: LessonSearch;
}

const searches = new WeakMap<Library['lessons'], LessonSearch>();
const reports = new WeakMap<
  Library['lessons'],
  Pick<LessonIndex, 'lessons'> & Pick<Library, 'evidence'>
>();

/** Folded once for as long as the store's files are unchanged. */
export function lessonIndexOf(library: Library): LessonIndex {
  const { lessons } = library;
  return {
    lessons: hasFolds(library)
      ? folded(library, { name: 'lessons' }, () => reportLessons(library))
      : reportsOfCopy(library),
    search(text) {
      const search = searches.get(lessons) ?? indexLessons(lessons);
      searches.set(lessons, search);
      return search(text);
    },
  };
}

function reportsOfCopy(library: Library): readonly LessonReport[] {
  const { evidence } = library;
  let known = reports.get(library.lessons);
  if (known?.evidence !== evidence) known = { lessons: reportLessons(library), evidence };
  reports.set(library.lessons, known);
  return known.lessons;
}

export function sizeOf({ lessons }: LessonIndex): number {
  return lessons.filter(({ status }) => status !== 'retired').length;
}
