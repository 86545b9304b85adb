import type { LessonReport } from '../../core/lesson';
import type { Draft } from '../../core/lessons/operations';
import type { Score } from '../../core/reward';
import type { SetAside } from '../../core/run';
import type { Budget } from '../../core/settings';
import type { SuiteSummary, TestStatus, Withheld } from '../../core/test-run';
import type { Host, Learning } from '../api';
import type { Ports } from '../ports';
import { lessonsFor } from './lessons-for';
import { proposeLesson } from './propose';
import { learnFromRecovery } from './recovery';
import { verifyChange } from './verify';

/** What another agent asks of the engine while it works. Only the last needs a model. */
export interface ConsultUseCases {
  /** The lessons that a solve of this task would share out, settled ones first. */
  lessonsFor(request: LessonsRequest, host: Host): Promise<LessonReport[]>;
  /** Puts an agent's lesson on trial. A `Fault` says which of the reflector's rules it breaks. */
  proposeLesson(proposal: Proposal, host: Host): Promise<Proposed>;
  /** Judges the working tree as one candidate against a commit, by that commit's tests. */
  verifyChange(request: CheckRequest, host: Host): Promise<Check>;
  /** Reflects on the latest check that `recovered`. */
  learnFromRecovery(host: Host, budget?: Budget): Promise<Learning>;
}

export interface LessonsRequest {
  readonly task: string;
  /** Files, which need not exist yet, and folders. With none, the task's files are looked for. */
  readonly paths: readonly string[];
}

export interface Proposal extends Draft {
  /** What the agent calls itself. */
  readonly author: string;
}

export interface Proposed {
  /** `known`: nothing was added, and `lesson` is the one that says the same. */
  readonly outcome: 'added' | 'known';
  readonly lesson: LessonReport;
}

export interface CheckRequest {
  /** Only its time counts, since no model is called. */
  readonly budget?: Budget;
  readonly task: string;
  /** A git revision; `HEAD` by default. */
  readonly base?: string;
  /** Chosen as in a solve when absent. An empty list asks only whether anything broke. */
  readonly targets?: readonly string[];
}

export interface Check extends Score {
  readonly message: string;
  /** The base's commit. */
  readonly base: string;
  /** All that differ from it, protected ones too. */
  readonly files: readonly string[];
  readonly suite: SuiteSummary;
  readonly targets: readonly string[];
  readonly setAside: readonly SetAside[];
  /** What stands between the change and a better verdict, as a model reads it. */
  readonly failures: string;
  /** Changes to protected files, which the base's tests did not see. */
  readonly withheld: readonly Withheld[];
  readonly addedTests: readonly AddedTest[];
  /** Tests that pass in the base's version, and that the working tree has deleted or skips. */
  readonly droppedTests: readonly string[];
  /** It is green, and an earlier version of the change was red. */
  readonly recovered: boolean;
}

/** A test that the base lacks. It can fail a change, but earns nothing. */
export interface AddedTest {
  readonly id: string;
  readonly status: TestStatus;
  /** On the base's code. `null` unless it passes now, and could be tried there. */
  readonly failsWithoutChange: boolean | null;
}

export function consultUseCases(ports: Ports): ConsultUseCases {
  return {
    lessonsFor: (request, host) => lessonsFor(ports, request, host),
    proposeLesson: (proposal, host) => proposeLesson(ports, proposal, host),
    verifyChange: (request, host) => verifyChange(ports, request, host),
    learnFromRecovery: (host, budget) => learnFromRecovery(ports, host, budget),
  };
}
