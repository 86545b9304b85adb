import { mayHoldExport } from '../../core/exports/locations';
import { identifiersIn } from '../../core/identifiers';
import type { LessonReport } from '../../core/lesson';
import { matchesAny } from '../../core/lessons/paths';
import type { Snapshot } from '../ports';

/** Marks the lessons whose files or named symbols the snapshot no longer holds. */
export async function withStaleness(
  lessons: readonly LessonReport[],
  snapshot: Snapshot,
): Promise<LessonReport[]> {
  const active = lessons.filter(({ status }) => status !== 'retired');
  const present = await symbolsPresent(
    active.flatMap(({ origin }) => origin?.symbols ?? []),
    snapshot,
  );

  const staleBecause = ({ paths, origin }: LessonReport): string | undefined => {
    if (paths.length > 0 && !matchesAny(paths, snapshot.files)) {
      return `No file matches ${paths.join(' or ')}.`;
    }
    const gone = origin?.symbols.find((symbol) => !present.has(symbol));
    return gone === undefined ? undefined : `The repository no longer holds ${gone}.`;
  };

  return lessons.map((lesson) => {
    const note = lesson.status === 'retired' ? undefined : staleBecause(lesson);
    return note === undefined ? lesson : { ...lesson, standing: 'stale', note };
  });
}

/** Searches for all at once, and again for those that a common one may have crowded out. */
export async function symbolsPresent(
  symbols: readonly string[],
  snapshot: Snapshot,
): Promise<Set<string>> {
  const LIMIT = 200;
  const present = new Set<string>();
  let sought = [...new Set(symbols)];

  while (sought.length > 0) {
    // A lesson that was exported would otherwise vouch for its own names.
    const matches = await snapshot.search(sought, {
      limit: LIMIT,
      wholeWord: true,
      skip: mayHoldExport,
    });
    const seen = identifiersIn(matches.map(({ text }) => text).join('\n'));
    const found = sought.filter((symbol) => seen.has(symbol));
    for (const symbol of found) present.add(symbol);
    if (matches.length < LIMIT || found.length === 0) break;
    sought = sought.filter((symbol) => !present.has(symbol));
  }
  return present;
}
