import type { FileProblem } from '../base/file-problem';
import { reportOf } from './edit-instructions';
import { listLessons } from './edit-lessons';
import { folded } from './folds';
import type { InstructionReport } from './instructions/instruction';
import { populationOf } from './instructions/population';
import type { LessonReport } from './lessons/lesson';
import { lessonIndexOf } from './lessons/lesson-index';
import { libraryEffect, type LibraryEffect } from './lessons/library-effect';
import type { LibraryPorts } from './ports';
import { configOrDefaults } from './store';
import { trendOf, type Trend } from './trend';

export interface LibraryReport {
  readonly lessons: readonly LessonReport[];
  readonly instructions: readonly InstructionReport[];
  readonly effect: LibraryEffect | null;
  readonly trend: Trend;
  readonly problems: readonly FileProblem[];
}

/** Finding stale lessons takes a snapshot, which runs git: leave it out where nothing may run. */
export async function reportLibrary(
  ports: LibraryPorts,
  options: { readonly findStale?: boolean } = {},
): Promise<LibraryReport> {
  const { store } = ports;
  const library = await store.library();
  const config = await configOrDefaults(store);
  const lessons = await listLessons(ports, options);
  return {
    lessons,
    instructions: populationOf(library, config.instructions).variants.map(reportOf),
    effect: folded(library, { name: 'effect' }, () => libraryEffect(library.evidence)),
    trend: folded(library, { name: 'trend' }, () =>
      trendOf(library.evidence, lessonIndexOf(library).lessons),
    ),
    problems: [...(options.findStale ? await store.leftOut() : []), ...library.problems],
  };
}
