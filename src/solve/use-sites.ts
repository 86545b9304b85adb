import { isTestPath } from '../base/source-kinds';
import { identifiersIn, symbolsIn } from '../base/text/identifiers';
import { decodeText } from '../base/text/text';
import type { Lesson } from '../library/lessons/lesson';
import { mayHoldExport } from '../workspace/export-paths';
import type { Snapshot } from '../workspace/snapshot/snapshot';

/** A name that more lessons share, such as their module's, tells none of them apart. */
const MOST_SHARERS = 2;
const MOST_FOR_A_NAME = 8;
/** Enough to reach the signature and comment of a short function. */
const LINES_ABOVE = 5;

/**
 * For each lesson, the source around the places where its names are used. A task seldom has the
 * words of the lesson that it needs, but it resembles the code that already follows it.
 */
export async function useSitesOf(
  lessons: readonly Lesson[],
  snapshot: Snapshot,
): Promise<Map<string, string>> {
  const named = lessons.map(({ id, text }) => ({ id, names: symbolsIn(text) }));
  const most = Math.min(MOST_SHARERS, lessons.length - 1);
  const telling = [...new Set(named.flatMap(({ names }) => names))].filter(
    (name) => named.filter(({ names }) => names.includes(name)).length <= most,
  );
  if (telling.length === 0) return new Map();

  const matches = (await snapshot.search(telling, { limit: 1000, wholeWord: true, perFile: 4 }))
    .filter(({ path }) => !isTestPath(path) && !mayHoldExport(path))
    .map((match) => ({ ...match, names: identifiersIn(match.text) }));

  const around = new Map<string, string>();
  for (const name of telling) {
    const places = matches.filter(({ names }) => names.has(name)).slice(0, MOST_FOR_A_NAME);
    const passages = places.map(async ({ path, line }) => {
      const lines = decodeText((await snapshot.read(path)) ?? new Uint8Array()).split('\n');
      return lines.slice(Math.max(0, line - 1 - LINES_ABOVE), line).join('\n');
    });
    around.set(name, (await Promise.all(passages)).join('\n'));
  }
  return new Map(
    named.map(({ id, names }) => [id, names.flatMap((name) => around.get(name) ?? []).join('\n')]),
  );
}
