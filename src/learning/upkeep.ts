/** Keeping the library and the population within their bounds, after each step. */
import { populationOf } from '../library/instructions/population';
import { upkeepOf } from '../library/instructions/upkeep';
import { worthOf, type LessonReport } from '../library/lessons/lesson';
import { lessonIndexOf, sizeOf } from '../library/lessons/lesson-index';
import { withStaleness } from '../library/lessons/staleness';
import { record } from '../library/record';
import type { Call } from '../solve/call';
import type { Learned } from '../solve/runs/run';
import type { Snapshot } from '../workspace/snapshot/snapshot';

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
  const lessonIndex = lessonIndexOf(await ports.store.library());
  if (sizeOf(lessonIndex) <= maxActive) return [];

  const snapshot = given ?? call.keep(await ports.workspace.snapshot({ signal, disposable: true }));
  const pruned = lessonsToPrune(await withStaleness(lessonIndex.lessons, snapshot), maxActive);
  const reason = `Pruned to keep the library within ${maxActive} lessons.`;
  await record(ports, () => ({
    events: pruned.map(({ id }) => ({ type: 'lesson-retired', lesson: id, reason })),
    share: pruned.length > 0,
  }));
  return pruned.map(({ id, text }) => ({ op: 'delete', id, text }));
}

/** On fewer tasks than this, a low utility is mostly noise. */
const TRIED_ENOUGH = 5;

/** Past the cap, the tenth of the library to retire: stale trial lessons, then the least useful. */
export function lessonsToPrune(lessons: readonly LessonReport[], cap: number): LessonReport[] {
  const active = lessons.filter(({ status }) => status !== 'retired');
  if (active.length <= cap) return [];

  const isStale = ({ standing }: LessonReport): boolean => standing === 'stale';
  return active
    .filter(({ status, standing }) => status === 'trial' && standing !== 'helps')
    .filter((lesson) => isStale(lesson) || lesson.trials >= TRIED_ENOUGH)
    .sort((a, b) => Number(isStale(b)) - Number(isStale(a)) || worthOf(a) - worthOf(b))
    .slice(0, Math.ceil(active.length / 10));
}
