/** Puts lessons that no run taught on trial, under the same rules as those that one did. */
import { symbolsIn } from '../../base/text/identifiers';
import type { EventOf } from '../../library/evidence/evidence';
import type { LessonContent, LessonReport } from '../../library/lessons/lesson';
import { lessonId } from '../../library/lessons/lesson-file';
import { lessonIndexOf } from '../../library/lessons/lesson-index';
import { symbolsPresent } from '../../library/lessons/lost-names';
import type { Library } from '../../library/library';
import { record } from '../../library/record';
import type { Call } from '../../solve/call';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import { revise, type Draft } from '../reflection/operations';

export interface Seed extends Draft {
  /** From when on it could have been known. */
  readonly commit: string | null;
}

export interface Planting extends Pick<EventOf<'lesson-learned'>, 'contrast' | 'model'> {
  readonly snapshot: Snapshot;
  readonly objection?: (text: string) => string | undefined;
}

/** It stops when the library is full. Returns what it added. */
export async function plant(
  { ports, config }: Call,
  seeds: readonly Seed[],
  { snapshot, objection = () => undefined, ...origin }: Planting,
): Promise<LessonReport[]> {
  const present = await symbolsPresent(
    seeds.flatMap(({ text }) => symbolsIn(text)),
    snapshot,
  );

  function admitted(library: Library): { lesson: LessonContent; commit: Seed['commit'] }[] {
    const { lessons } = lessonIndexOf(library);
    const room = config.lessons.maxActive - lessons.filter(isActive).length;
    const { add } = revise(
      seeds.map((draft) => ({ op: 'add', draft })),
      {
        lessons,
        shown: [],
        config: { ...config.lessons, maxOperations: room },
        files: snapshot.files,
        objection,
      },
    );
    return add.map((lesson) => ({
      lesson,
      commit: seeds.find(({ text }) => text === lesson.text)?.commit ?? snapshot.commit,
    }));
  }

  // Tried first without the lock, so that finding nothing leaves no `.grpo/` behind.
  let added = admitted(await ports.store.library());
  if (added.length === 0) return [];
  await record(ports, (library) => {
    added = admitted(library);
    return {
      addLessons: added.map(({ lesson }) => lesson),
      events: added.map(({ lesson, commit }) => ({
        type: 'lesson-learned',
        lesson: lessonId(lesson),
        run: '',
        task: '',
        commit,
        symbols: symbolsIn(lesson.text).filter((symbol) => present.has(symbol)),
        ...origin,
      })),
    };
  });

  const { lessons } = lessonIndexOf(await ports.store.library());
  return added.flatMap(({ lesson }) => lessons.find(({ id }) => id === lessonId(lesson)) ?? []);
}

function isActive({ status }: LessonReport): boolean {
  return status !== 'retired';
}
