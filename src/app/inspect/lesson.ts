import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Flaw } from '../../base/text/saved-text';
import { NEAR_DUPLICATE, similarity } from '../../base/text/similarity';
import { concernsAbout, type Concern } from '../../library/concerns';
import { canGoStale, type LessonContent, type LessonReport } from '../../library/lessons/lesson';
import { parseLesson } from '../../library/lessons/lesson-file';
import { lessonIndexOf } from '../../library/lessons/lesson-index';
import { reportLessons } from '../../library/lessons/report';
import { withStaleness } from '../../library/lessons/staleness';
import type { Library } from '../../library/library';
import { configOrDefaults } from '../../library/store';
import type { UnsavedFile } from '../../workspace/snapshot/unsaved';
import { withSnapshot } from '../../workspace/workspace';
import type { Ports } from '../ports';

export interface LessonInspection {
  /** Absent when one of the flaws is an error. */
  readonly lesson?: LessonReport;
  readonly flaws: readonly Flaw[];
  readonly concerns: readonly Concern[];
  /** The lesson that it duplicates. */
  readonly twin?: LessonReport;
}

/** The lesson that the text would be if it were saved, and what is wrong with it. */
export async function inspectLesson(
  { store }: Ports,
  { path, text }: UnsavedFile,
  { stale }: { readonly stale?: string } = {},
): Promise<LessonInspection> {
  const { value: content, flaws } = parseLesson(Buffer.from(text));
  if (!content) return { flaws, concerns: [] };

  const lessons = reportsWith(await store.library(), path, content);
  const typed = lessons.find(({ file }) => file === path);
  if (!typed || typed.status === 'retired') return { lesson: typed, flaws, concerns: [] };

  const lesson: LessonReport = stale ? { ...typed, standing: 'stale', note: stale } : typed;
  const twin = lessons.find((other) => isTwin(lesson, other));
  const { maxWords } = (await configOrDefaults(store)).lessons;
  return { lesson, flaws, twin, concerns: concernsAbout(lesson, { twin, maxWords }) };
}

/** The value for `stale` in `inspectLesson`. It takes a snapshot, which runs git. */
export async function whyStale(
  { workspace }: Ports,
  lesson: LessonReport,
): Promise<string | undefined> {
  if (!canGoStale(lesson)) return undefined;
  const [checked] = await withSnapshot(workspace, (snapshot) => withStaleness([lesson], snapshot));
  return checked?.standing === 'stale' ? checked.note : undefined;
}

/** The evidence is folded anew only for a file that differs from the saved one. */
function reportsWith(
  library: Library,
  file: string,
  content: LessonContent,
): readonly LessonReport[] {
  const saved = library.lessons.find((lesson) => lesson.file === file);
  const typed = { ...content, id: saved?.id ?? posix.parse(file).name, file };
  if (isDeepStrictEqual(saved, typed)) return lessonIndexOf(library).lessons;

  const others = library.lessons.filter((lesson) => lesson !== saved);
  return reportLessons({ lessons: [...others, typed], evidence: library.evidence });
}

/** A proposed rewrite is meant to resemble the lesson that it would replace. */
function isTwin(lesson: LessonReport, other: LessonReport): boolean {
  if (other.file === lesson.file || other.status === 'retired') return false;
  if (lesson.supersedes.includes(other.id) || other.supersedes.includes(lesson.id)) return false;
  return other.text === lesson.text || similarity(other.text, lesson.text) >= NEAR_DUPLICATE;
}
