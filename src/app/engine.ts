/**
 * What the engine offers its hosts. All but callbacks and signals is plain JSON. A call that cannot
 * be carried out throws a `Fault`; one that is cancelled, its signal's reason.
 */
import { exportLessons } from '../export/export';
import { importRules } from '../export/import';
import { evolve } from '../learning/evolution/evolve';
import { learnFromFix } from '../learning/from-fix';
import { learnFromGroup } from '../learning/from-group';
import { newCorrections, seedLessons } from '../learning/seeding/seed';
import { changeInstruction } from '../library/edit-instructions';
import {
  addLesson,
  deleteLesson,
  editLesson,
  searchLessons,
  shareEvidence,
} from '../library/edit-lessons';
import { seedFromCommits, type Seeding } from '../library/episodes/seed';
import { reportLibrary } from '../library/report';
import { applyChoice, compare, lastApplied, listRuns, review } from '../solve/apply';
import type { SolveHost } from '../solve/host';
import type { SolveRequest } from '../solve/request';
import { solve } from '../solve/solve';
import type { SuiteSummary } from '../testing/test-run';
import { auditOfFile } from '../training/audit/marks';
import { applyProposal } from '../training/audit/proposal';
import { audit } from '../training/audit/run-audit';
import { listRuleFiles } from '../training/audit/subject';
import { evaluate } from '../training/evaluate/evaluate';
import { trainAndEvaluate } from '../training/experiment';
import { join } from '../training/join';
import { latestPractice } from '../training/latest';
import { withPracticeTask } from '../training/prepare-task';
import { reportPage } from '../training/report/report';
import { listDropped, listTasks, mineAndList } from '../training/tasks/tasks';
import { train } from '../training/train/train';
import { withSnapshot } from '../workspace/workspace';
import { checkLibrary } from './check';
import { lessonsFor } from './consult/lessons-for';
import { proposeLesson } from './consult/propose';
import { learnFromRecovery } from './consult/recovery';
import { verifyChange } from './consult/verify';
import { doctor } from './doctor';
import { inspectLesson, whyStale } from './inspect/lesson';
import { locateTests } from './inspect/tests';
import type { Ports } from './ports';
import { authoringFor, reflectingFor } from './strategies';

const USE_CASES = {
  solve: (ports: Ports, request: SolveRequest, host: SolveHost) =>
    solve(ports, request, { host, learn: learnFromGroup }),
  learn: learnFromFix,
  doctor,
  suite: describeSuite,

  apply: applyChoice,
  undo: ({ workspace }: Ports) => workspace.undo(),
  lastApplied,
  runs: listRuns,
  review,
  compare,

  library: reportLibrary,
  searchLessons,
  addLesson,
  editLesson,
  deleteLesson,
  share: shareEvidence,
  check: checkLibrary,
  evolve,
  changeInstruction,
  seedEpisodes,
  seedLessons,
  newCorrections,

  mine: mineAndList,
  tasks: listTasks,
  droppedCommits: listDropped,
  train,
  evaluate,
  trainAndEvaluate,
  ruleFiles: listRuleFiles,
  audit,
  applyAudit: applyProposal,
  join,
  practice: latestPractice,
  practiceReport: async (ports: Ports) => reportPage(await latestPractice(ports)),

  exportLessons,
  importRules,

  lessonsFor,
  proposeLesson,
  verifyChange,
  learnFromRecovery,

  inspectLesson,
  whyStale,
  locateTests,
  auditOfFile,
};

type Bound<UseCase> = UseCase extends (ports: Ports, ...rest: infer Rest) => infer Result
  ? (...rest: Rest) => Result
  : never;

/** Each use case, with its ports already given. */
export type Engine = { readonly [Name in keyof typeof USE_CASES]: Bound<(typeof USE_CASES)[Name]> };

/** The ports that do I/O, for which tests pass in fakes. */
export type Outside = Omit<Ports, 'authoringFor' | 'reflectingFor' | 'withPracticeTask'>;

export function engineOver(outside: Outside): Engine {
  const ports: Ports = {
    ...outside,
    authoringFor,
    reflectingFor,
    // Training may have swapped the call's store for one that holds changes back.
    withPracticeTask: (call, ...rest) =>
      withPracticeTask({ ...call, ports: { ...ports, ...call.ports } }, ...rest),
  };
  const useCases = Object.entries<(ports: Ports, ...rest: never[]) => unknown>(USE_CASES);
  return Object.fromEntries(
    useCases.map(([name, useCase]) => [name, useCase.bind(undefined, ports)]),
  ) as Engine;
}

/** How the workspace would be tested. It runs none of the repository's code. */
async function describeSuite({ store, workspace, openSuite }: Ports): Promise<SuiteSummary> {
  const { tests } = await store.config();
  const suite = await withSnapshot(workspace, (snapshot) => openSuite(snapshot, tests));
  return suite.summary;
}

/** Makes episodes of small past commits, looking back over `depth` of them. */
async function seedEpisodes(
  { store, history, episodes, now }: Ports,
  options: { readonly depth?: number; readonly signal: AbortSignal },
): Promise<Seeding> {
  const config = (await store.config()).episodes;
  return seedFromCommits({ ...options, history, store: episodes, config, now });
}
