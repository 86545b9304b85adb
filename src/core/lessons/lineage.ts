import type { Lesson } from '../lesson';

/** For each lesson, its own id and those of all that it is a rewrite of. */
export function lineagesOf(lessons: readonly Lesson[]): Map<string, string[]> {
  const parents = new Map(lessons.map(({ id, supersedes }) => [id, supersedes]));

  function lineageOf(id: string): string[] {
    // Files can be edited into a cycle, which the set ends.
    const lineage = new Set([id]);
    for (const one of lineage) for (const parent of parents.get(one) ?? []) lineage.add(parent);
    return [...lineage];
  }
  return new Map(lessons.map(({ id }) => [id, lineageOf(id)]));
}
