import { tally } from '../../base/collections';
import { seededRandom } from '../../base/random';
import { clash, SHARES } from './splits';
import type { Idea, Recipe, TaskSource } from './task';
import type { Rejection } from './trial';

export interface SoFar {
  readonly kept: readonly Recipe[];
  /** By id. */
  readonly rejected: ReadonlyMap<string, Rejection>;
  /** Mutations were all that was asked for, so their share has no cap. */
  readonly onlyMutations: boolean;
}

/** Real work first. Mutations come before blanks only as far as their cap allows. */
const PREFERENCE: readonly TaskSource[] = ['user', 'run', 'commit', 'mutation', 'blank'];

/**
 * The idea to try next. It depends only on what has been kept and rejected, so every clone makes
 * the same choices, however often it is interrupted.
 */
export function nextIdea(ideas: readonly Idea[], soFar: SoFar): Idea | undefined {
  const { kept, rejected, onlyMutations } = soFar;
  const keptIds = new Set(kept.map(({ id }) => id));
  const failed = ideas.filter(({ id }) => rejected.has(id));
  const bySource = counter(kept.map(({ source }) => source));
  const bySplit = counter(kept.map(({ split }) => split));
  const byFile = counter(kept.flatMap(({ setup }) => setup[0]?.path ?? []));
  const bySubject = counter([...kept, ...failed].flatMap(({ subjects }) => subjects));

  // Where no test misses the whole body, none will notice a slip in it.
  const untested = new Set(
    failed
      .filter(({ id, source }) => source === 'blank' && rejected.get(id) === 'unnoticed')
      .map(placeOf),
  );
  const hasRoomForMutation = onlyMutations || 3 * (bySource('mutation') + 1) <= kept.length + 1;
  const isOpen = (idea: Idea): boolean =>
    !keptIds.has(idea.id) &&
    !rejected.has(idea.id) &&
    (idea.source !== 'mutation' || (hasRoomForMutation && !untested.has(placeOf(idea))));

  const costsOf = ({ id, source, split, subjects, setup, rank }: Idea): number[] => [
    Math.min(2, PREFERENCE.indexOf(source)),
    bySplit(split) - SHARES[split] * (kept.length + 1),
    PREFERENCE.indexOf(source),
    rank + Math.max(0, ...subjects.map(bySubject)),
    byFile(setup[0]?.path ?? ''),
    seededRandom(id)(),
  ];
  return ideas
    .filter(isOpen)
    .map((idea) => ({ idea, costs: costsOf(idea) }))
    .sort((a, b) => compareInOrder(a.costs, b.costs))
    .find(({ idea }) => !kept.some((task) => clash(task, idea)))?.idea;
}

function placeOf({ setup, subjects }: Recipe): string {
  return `${setup[0]?.path} ${subjects[0]}`;
}

function counter(names: readonly string[]): (name: string) => number {
  const counts = tally(names);
  return (name) => counts.get(name) ?? 0;
}

function compareInOrder(a: readonly number[], b: readonly number[]): number {
  return a.map((cost, index) => cost - (b[index] ?? 0)).find((gap) => gap !== 0) ?? 0;
}
