import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { LessonReport } from './lesson';
import { findLosses, type Advice } from './lost-names';
import { matchesAny, mayMatchIn } from './paths';
import { repositoryFiles } from './repository-files';

export type Staleness =
  | { readonly kind: 'fresh' }
  /** The answer lies in history, files or submodules that this clone lacks. */
  | { readonly kind: 'unknown' }
  /** `needsWholeClone`: a clone that lacks those would not see it. */
  | { readonly kind: 'stale'; readonly note: string; readonly needsWholeClone: boolean };

/** Marks the lessons whose files or named symbols the repository is known to have lost. */
export async function withStaleness(
  lessons: readonly LessonReport[],
  snapshot: Snapshot,
): Promise<LessonReport[]> {
  const stalenessOf = await findStaleness(lessons, snapshot);
  return lessons.map((lesson) => {
    const staleness = stalenessOf(lesson);
    return staleness.kind === 'stale'
      ? { ...lesson, standing: 'stale', note: staleness.note }
      : lesson;
  });
}

export async function findStaleness(
  lessons: readonly Advice[],
  snapshot: Snapshot,
): Promise<(lesson: Advice) => Staleness> {
  const active = lessons.filter(({ status }) => status !== 'retired');
  const lossOf = await findLosses(active, snapshot);
  const offDisk = new Set(
    active.filter(({ paths }) => paths.length > 0 && !matchesAny(paths, snapshot.files)),
  );
  const whole = offDisk.size > 0 ? await repositoryFiles(snapshot) : undefined;

  return (lesson) => {
    if (lesson.status === 'retired') return { kind: 'fresh' };
    const { paths } = lesson;
    const mayLieIn = (folders: readonly string[]): boolean =>
      folders.some((folder) => mayMatchIn(paths, folder));

    const isUnmatched = whole && offDisk.has(lesson) && !matchesAny(paths, whole.files);
    if (isUnmatched && !mayLieIn(whole.unseen)) {
      const note = `No file matches ${paths.join(' or ')}.`;
      return { kind: 'stale', note, needsWholeClone: mayLieIn(whole.submodules) };
    }
    const { name, isUnknown } = lossOf(lesson);
    if (name !== undefined) {
      const note = `The repository no longer holds ${name}.`;
      return { kind: 'stale', note, needsWholeClone: true };
    }
    return { kind: isUnmatched || isUnknown ? 'unknown' : 'fresh' };
  };
}
