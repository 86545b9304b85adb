import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { concernsAbout, type Concern } from '../../core/concerns';
import { canGoStale, type LessonContent, type LessonReport } from '../../core/lesson';
import { parseLesson } from '../../core/lesson-file';
import { reportLessons } from '../../core/lessons/report';
import type { Library } from '../../core/library';
import type { Flaw } from '../../core/saved-text';
import { NEAR_DUPLICATE, similarity } from '../../core/similarity';
import { configOrDefaults } from '../config';
import { shelfOf } from '../learning/shelf';
import { withStaleness } from '../learning/staleness';
import type { Store, UnsavedFile, Workspace } from '../ports';
import { withSnapshot } from '../snapshots';

export interface LessonInspection {
  /** Absent when one of the flaws is an error. */
  readonly lesson?: LessonReport;
  readonly flaws: readonly Flaw[];
  readonly concerns: readonly Concern[];
  /** The lesson that it duplicates. */
  readonly twin?: LessonReport;
}

export async function inspectLesson(
  store: Store,
  { path, text }: UnsavedFile,
  { stale }: { readonly stale?: string },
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

export async function whyStale(
  workspace: Workspace,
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
  if (isDeepStrictEqual(saved, typed)) return shelfOf(library).lessons;

  const others = library.lessons.filter((lesson) => lesson !== saved);
  return reportLessons({ lessons: [...others, typed], evidence: library.evidence });
}

/** A proposed rewrite is meant to resemble the lesson that it would replace. */
function isTwin(lesson: LessonReport, other: LessonReport): boolean {
  if (other.file === lesson.file || other.status === 'retired') return false;
  if (lesson.supersedes.includes(other.id) || other.supersedes.includes(lesson.id)) return false;
  return other.text === lesson.text || similarity(other.text, lesson.text) >= NEAR_DUPLICATE;
}
