import { populationOf } from '../core/instructions/population';
import { libraryEffect } from '../core/lessons/library-effect';
import { trendOf } from '../core/trend';
import type { Engine } from './api';
import { checkLibrary } from './check';
import { configOrDefaults } from './config';
import { consultUseCases } from './consult/api';
import { doctor } from './doctor';
import { seedFromCommits } from './episodes/seed';
import { exportUseCases } from './exports/api';
import { inspectUseCases } from './inspect/api';
import { changeInstruction, reportOf } from './instructions';
import { evolve } from './learning/evolve';
import { learnFromFix } from './learning/from-fix';
import {
  addLesson,
  deleteLesson,
  editLesson,
  listLessons,
  searchLessons,
  shareEvidence,
} from './library';
import type { Ports } from './ports';
import { practiceUseCases } from './practice/api';
import { applyChoice, lastApplied, listRuns, review } from './runs';
import { withSnapshot } from './snapshots';
import { solve } from './solve/solve';
import { taskUseCases } from './tasks/api';

/** The use cases, bound to one set of ports. */
export function engineOver(ports: Ports): Engine {
  const { workspace, store } = ports;
  return {
    ...taskUseCases(ports),
    ...practiceUseCases(ports),
    ...exportUseCases(ports),
    ...consultUseCases(ports),
    ...inspectUseCases(ports),

    solve: (request, host) => solve(ports, request, host),
    learn: (request, host) => learnFromFix(ports, request, host),
    doctor: (host, budget) => doctor(ports, host, budget),
    async suite() {
      const { tests } = await store.config();
      const suite = await withSnapshot(workspace, (snapshot) => workspace.suite(snapshot, tests));
      return suite.summary;
    },

    apply: (choice) => applyChoice(ports, choice),
    undo: () => workspace.undo(),
    lastApplied: () => lastApplied(ports),
    runs: (limit) => listRuns(store, limit),
    review: (choice) => review(store, choice),

    async library(options = {}) {
      const library = await store.library();
      const config = await configOrDefaults(store);
      const lessons = await listLessons(ports, options);
      return {
        lessons,
        instructions: populationOf(library, config.instructions).variants.map(reportOf),
        effect: libraryEffect(library.evidence),
        trend: trendOf(library.evidence, lessons),
        problems: [...(options.findStale ? await store.leftOut() : []), ...library.problems],
      };
    },
    searchLessons: (query) => searchLessons(ports, query),
    addLesson: (lesson) => addLesson(ports, lesson),
    editLesson: (id, edit) => editLesson(ports, id, edit),
    deleteLesson: (id) => deleteLesson(ports, id),
    share: () => shareEvidence(ports),
    check: () => checkLibrary(ports),

    evolve: (request, host) => evolve(ports, request, host),
    changeInstruction: (id, change) => changeInstruction(ports, id, change),
    async seedEpisodes(options) {
      const { history, episodes, now } = ports;
      const config = (await store.config()).episodes;
      return seedFromCommits({ ...options, history, store: episodes, config, now });
    },
  };
}
