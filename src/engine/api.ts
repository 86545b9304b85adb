/** What the engine offers its hosts. All but the callbacks and signals is plain JSON. */
import type { CandidateResult } from '../core/candidate-result';
import type { Message } from '../core/chat';
import type { Focus } from '../core/context';
import type { Instruction, InstructionReport } from '../core/instruction';
import type { Ruling } from '../core/instructions/gate';
import type { AddedLesson, LessonEdit, LessonReport } from '../core/lesson';
import type { LibraryEffect } from '../core/lessons/library-effect';
import type { FileProblem } from '../core/library';
import type { Evaluation } from '../core/practice/evaluation';
import type { Estimate, Training } from '../core/practice/training';
import type { Remedy } from '../core/remedy';
import type { Candidate, Learned, Plan, Run } from '../core/run';
import type { Budget } from '../core/settings';
import type { SuiteSummary } from '../core/test-run';
import type { Trend } from '../core/trend';
import type { Usage } from '../core/usage';
import type { ConsultUseCases } from './consult/api';
import type { Seeding } from './episodes/seed';
import type { ExportUseCases } from './exports/api';
import type { InspectUseCases } from './inspect/api';
import type { Applied, Download, Progress, UnsavedFile } from './ports';
import type { PracticeUseCases } from './practice/api';
import type { TaskUseCases } from './tasks/api';

/** A call that cannot be carried out throws a `Fault`; one that is cancelled, its signal's reason. */
export interface Engine
  extends TaskUseCases, PracticeUseCases, ExportUseCases, ConsultUseCases, InspectUseCases {
  /** Resolves once learning is over too. A `Fault` on the way becomes the verdict `error`. */
  solve(request: SolveRequest, host: Host): Promise<Run>;
  /** Learns from what the user changed after a run that failed; the latest by default. */
  learn(request: LearnRequest, host: Host): Promise<Learning>;
  /** Tries the tests, the model and the store, spending next to no tokens. */
  doctor(host: Host, budget?: Budget): Promise<Finding[]>;
  /** How the workspace would be tested. It runs none of the repository's code. */
  suite(): Promise<SuiteSummary>;

  /** The winner of the latest run, by default. */
  apply(choice: Choice): Promise<AppliedCandidate>;
  undo(): Promise<Applied>;
  lastApplied(): Promise<AppliedCandidate | undefined>;
  /** Newest first. */
  runs(limit: number): Promise<Run[]>;
  review(choice: Choice): Promise<Review>;

  /** Finding stale lessons takes a snapshot, which runs git: leave it out where nothing may run. */
  library(options?: { readonly findStale?: boolean }): Promise<LibraryReport>;
  /** Best match first. */
  searchLessons(query: string): Promise<LessonReport[]>;
  /** A person's lesson is approved unless they say otherwise. It never changes one that exists. */
  addLesson(lesson: LessonEdit & { readonly text: string }): Promise<AddedLesson>;
  editLesson(id: string, edit: LessonEdit): Promise<LessonReport>;
  /** Removes its file. Unlike a retired lesson, it can be learned again. */
  deleteLesson(id: string): Promise<LessonReport>;
  /** Writes out the evidence that waits in `local/`, and tells how many events that was. */
  share(): Promise<number>;
  /** What is wrong with the files in `.grpo/`. */
  check(): Promise<FileProblem[]>;

  /** Writes children of an instruction from past failures, and puts the best to the gate. */
  evolve(request: EvolveRequest, host: Host): Promise<Evolution>;
  changeInstruction(id: string, change: InstructionChange): Promise<InstructionReport>;
  /** Makes episodes of small past commits, looking back over `depth` of them. */
  seedEpisodes(options: {
    readonly depth?: number;
    readonly signal: AbortSignal;
  }): Promise<Seeding>;
}

export interface SolveRequest {
  readonly task: string;
  /** `auto` starts with two, and widens to the configured size unless both solve the task. */
  readonly candidates?: number | 'auto';
  /** Stops at the first verified winner. A group cut short is no evidence, so nothing is learned. */
  readonly first?: boolean;
  readonly repairs?: number;
  /** Names, or parts of names, of the tests to turn green. */
  readonly targets?: readonly string[];
  /** Files that the model must see. */
  readonly files?: readonly string[];
  /** Protected files that candidates may change for this task. */
  readonly unlocked?: readonly string[];
  /**
   * Puts drafted tests up for review first. When absent, tests that were approved for this task
   * are used unasked, and the host may offer to draft some for a task with no target.
   */
  readonly writeTests?: boolean;
  /** Drafts anew, though the task has a draft. */
  readonly redraft?: boolean;
  /** How the task was worded when it was last tried. Its drafted tests come along. */
  readonly earlierWording?: string;
  readonly unsaved?: readonly UnsavedFile[];
  readonly focus?: Focus;
  /** `false` uses the library but adds nothing to it or its evidence. */
  readonly learn?: boolean;
  readonly budget?: Budget;
  /** Fixes every random choice. */
  readonly seed?: number;
}

export interface LearnRequest {
  readonly run?: string;
  readonly unsaved?: readonly UnsavedFile[];
  readonly budget?: Budget;
}

export interface EvolveRequest {
  /** Drawn from the population by default. */
  readonly parent?: string;
  readonly budget?: Budget;
  readonly seed?: number;
}

export interface Evolution {
  readonly parent: string;
  /** `null` when the model wrote nothing usable. */
  readonly child: (Instruction & Ruling) | null;
  readonly message: string;
}

export type InstructionChange =
  | { readonly kind: 'pin' | 'unpin' | 'retire' | 'restore' }
  /** Retires it and brings its parent back. */
  | { readonly kind: 'roll-back' }
  /** Makes a child, which is the result and takes over a pin. */
  | { readonly kind: 'edit'; readonly text: string };

/** The editor or terminal that a long call reports to. */
export interface Host {
  readonly signal: AbortSignal;
  readonly emit: (event: EngineEvent) => void;
  readonly confirmDownload: (download: Download) => Promise<boolean>;
  /** Lets the user change the targets when several tests fail. Without it, the proposal stands. */
  readonly chooseTargets?: (choice: TargetChoice) => Promise<readonly string[]>;
  /** Asked before training or an evaluation spends anything. Without it, they go ahead. */
  readonly confirmEstimate?: (estimate: Estimate) => Promise<boolean>;
  /** Asks whether to draft tests for a task that no failing test can judge. */
  readonly offerTests?: () => Promise<boolean>;
  /** The files as the user approved them, edits and all; `undefined` declines, as its absence does. */
  readonly reviewTests?: (draft: DraftToReview) => Promise<TestDraft['files'] | undefined>;
}

export interface TestDraft {
  /** New test files. */
  readonly files: readonly UnsavedFile[];
  /** How they fail now. */
  readonly failures: string;
}

export interface DraftToReview extends TestDraft {
  /** The same when a draft comes back, in this solve or a later one. */
  readonly id: string;
  /** Why the files cannot judge the task as they stand. They come back until they can. */
  readonly objection: string | null;
}

export interface TargetChoice {
  readonly failing: readonly string[];
  readonly proposed: readonly string[];
}

export type Step =
  'snapshot' | 'model' | 'baseline' | 'drafting' | 'context' | 'candidates' | 'learning';

export type EngineEvent =
  | { readonly type: 'step'; readonly step: Step }
  | { readonly type: 'progress'; readonly progress: Progress }
  | { readonly type: 'notice'; readonly text: string; readonly remedies?: readonly Remedy[] }
  | { readonly type: 'plan'; readonly plan: Plan }
  /** Replaces the candidate of the same index. */
  | { readonly type: 'candidate'; readonly candidate: Candidate }
  /** All that the call's models have spent so far. */
  | { readonly type: 'usage'; readonly usage: Usage }
  /** Each replaces the one before. */
  | { readonly type: 'training'; readonly training: Training }
  | { readonly type: 'evaluation'; readonly evaluation: Evaluation }
  /** The run is saved by now, and can be reviewed and applied while learning goes on. */
  | { readonly type: 'verdict'; readonly run: Run }
  /** In place of a verdict: what is kept of a solve that was cancelled or interrupted. */
  | { readonly type: 'stopped'; readonly run: Run };

export interface Learning {
  readonly learned: readonly Learned[];
  readonly diagnosis: string | null;
}

export interface Finding {
  readonly subject: 'workspace' | 'store' | 'tests' | 'confinement' | 'model' | 'agent';
  readonly status: 'ok' | 'warning' | 'failed';
  readonly message: string;
  readonly remedies?: readonly Remedy[];
}

export interface Choice {
  readonly run?: string;
  /** An index into the run's candidates. */
  readonly candidate?: number;
}

export interface AppliedCandidate extends Applied {
  /** `null` once its run is no longer kept. */
  readonly result: CandidateResult | null;
}

export interface Review {
  readonly run: string;
  readonly candidate: number;
  readonly summary: Candidate;
  readonly result: CandidateResult;
  readonly files: readonly {
    readonly path: string;
    readonly before: string | null;
    readonly after: string | null;
  }[];
  readonly transcript: readonly Message[];
  readonly testOutput: string;
}

export interface LibraryReport {
  readonly lessons: readonly LessonReport[];
  readonly instructions: readonly InstructionReport[];
  readonly effect: LibraryEffect | null;
  readonly trend: Trend;
  readonly problems: readonly FileProblem[];
}
