/** Keeping the library and the population within their bounds, after each step. */
import { populationOf } from '../../core/instructions/population';
import { upkeepOf } from '../../core/instructions/upkeep';
import { lessonsToPrune } from '../../core/lessons/pruning';
import type { Learned } from '../../core/run';
import type { Call } from '../call';
import type { Snapshot } from '../ports';
import { record } from './record';
import { shelfOf, sizeOf } from './shelf';
import { withStaleness } from './staleness';

export async function tendPopulation({ ports, config }: Call): Promise<void> {
  if (!config.instructions.enabled) return;
  await record(ports, (library) => ({
    events: upkeepOf(populationOf(library, config.instructions), config.instructions),
  }));
}

/** Stale lessons go first, as judged by this snapshot or else by a new one. */
export async function prune(call: Call, given?: Snapshot): Promise<Learned[]> {
  const { ports, config, signal } = call;
  const { maxActive } = config.lessons;
  const shelf = shelfOf(await ports.store.library());
  if (sizeOf(shelf) <= maxActive) return [];

  const snapshot = given ?? call.keep(await ports.workspace.snapshot({ signal, disposable: true }));
  const pruned = lessonsToPrune(await withStaleness(shelf.lessons, snapshot), maxActive);
  const reason = `Pruned to keep the library within ${maxActive} lessons.`;
  await record(ports, () => ({
    events: pruned.map(({ id }) => ({ type: 'lesson-retired', lesson: id, reason })),
    share: pruned.length > 0,
  }));
  return pruned.map(({ id, text }) => ({ op: 'delete', id, text }));
}
