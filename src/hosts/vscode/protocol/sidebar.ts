/** Every message between the extension and the sidebar. The extension owns the state. */
import type { Confirmation } from './confirmation';
import type { Problem } from './problem';
import type {
  AppliedCandidate,
  Candidate,
  Choice,
  DraftToReview,
  Estimate,
  Evaluation,
  Evolution,
  Finding,
  InstructionChange,
  Learning,
  LessonEdit,
  LibraryReport,
  Plan,
  Practice,
  Progress,
  Remedy,
  Run,
  SolveRequest,
  Step,
  TargetChoice,
  Training,
  Usage,
} from './values';

export interface SidebarState extends FolderState {
  /** `null` when none is open, or when several are and the user has yet to pick one. */
  readonly folder: { readonly uri: string; readonly name: string } | null;
  readonly folderCount: number;
  readonly trusted: boolean;
}

export interface FolderState {
  /** `undefined` until it is known, `null` when none is chosen. */
  readonly model?: string | null;
  /** The command of the agent that writes the candidates in the model's place. */
  readonly agent: string | null;
  readonly job: Job | null;
  /** The task that this window last started, which stays in sight even if no run came of it. */
  readonly task: string | null;
  /** The latest run. One that this window is solving is the `job` until it has a verdict or stops. */
  readonly run: Run | null;
  /** An earlier run that the user has turned to. It is shown in place of the latest. */
  readonly earlierRun: Run | null;
  /** What the latest job came to, where that is not a run. */
  readonly outcome: JobResult | null;
  /** What Undo would take back. */
  readonly applied: AppliedCandidate | null;
  readonly library: LibraryState;
  readonly practice: Practice;
}

export const EMPTY_FOLDER_STATE: FolderState = {
  agent: null,
  job: null,
  task: null,
  run: null,
  earlierRun: null,
  outcome: null,
  applied: null,
  library: { kind: 'loading' },
  practice: {
    training: null,
    evaluation: null,
    audit: null,
    unfinished: { training: null, evaluation: null, audit: null },
  },
};

/** The run that the Solve tab shows, and that commands act on. */
export function shownRun({ earlierRun, run }: FolderState): Run | null {
  return earlierRun ?? run;
}

export type RunSummary = Pick<Run, 'run' | 'task' | 'status' | 'verdict' | 'winner' | 'startedAt'>;

type LibraryState =
  | { readonly kind: 'loading' }
  | { readonly kind: 'loaded'; readonly report: LibraryReport }
  | { readonly kind: 'failed'; readonly problem: Problem };

/** A long call under way. A folder has one at a time. */
export interface Job {
  readonly kind:
    'solve' | 'learn' | 'doctor' | 'evolve' | 'practice' | 'measure' | 'audit' | 'mine' | 'seed';
  readonly step: Step | null;
  readonly progress: Progress | null;
  readonly notices: readonly string[];
  /** What the notices offer. */
  readonly remedies: readonly Remedy[];
  /** Set while the job waits for the user. */
  readonly question: JobQuestion | null;
  readonly plan: Plan | null;
  readonly candidates: readonly Candidate[];
  /** The practice or the measurement as it grows. */
  readonly training: Training | null;
  readonly evaluation: Evaluation | null;
  /** What its finished model calls have spent. */
  readonly usage: Usage | null;
  /** The part of that from before the candidates began, such as drafting tests. */
  readonly preparation: Usage | null;
  readonly cancelling: boolean;
}

/** The tab that shows each kind of job, with its questions and its outcome. */
export const JOB_TABS: Record<Job['kind'], Tab> = {
  solve: 'solve',
  learn: 'solve',
  doctor: 'solve',
  evolve: 'instructions',
  practice: 'progress',
  measure: 'progress',
  audit: 'progress',
  mine: 'progress',
  seed: 'lessons',
};

export type JobQuestion =
  | { readonly kind: 'confirm'; readonly confirmation: Confirmation }
  | { readonly kind: 'targets'; readonly choice: TargetChoice }
  /** Whether to draft tests for a task that no failing test can judge. */
  | { readonly kind: 'offer' }
  /** Whether to spend what a practice or a measurement is expected to take. */
  | { readonly kind: 'estimate'; readonly estimate: Estimate }
  | ({ readonly kind: 'draft'; readonly paths: readonly string[] } & Pick<
      DraftToReview,
      'failures' | 'objection'
    >);

export type JobResult =
  | { readonly kind: 'problem'; readonly job: Job['kind']; readonly problem: Problem }
  /** For a solve, only when it stopped before there was a run to say so. */
  | { readonly kind: 'cancelled' | 'interrupted'; readonly job: Job['kind'] }
  | {
      readonly kind: 'mined';
      readonly job: 'mine' | 'seed';
      readonly message: string;
      readonly remedies: readonly Remedy[];
    }
  | { readonly kind: 'learning'; readonly learning: Learning }
  | { readonly kind: 'evolution'; readonly evolution: Evolution }
  /** What it said on the way, such as why a task was left out. */
  | ({ readonly kind: 'notices'; readonly job: Job['kind'] } & Pick<Job, 'notices' | 'remedies'>)
  /** A cap stopped it before it had anything to show. */
  | { readonly kind: 'capped'; readonly job: Job['kind']; readonly reason: string }
  | { readonly kind: 'findings'; readonly findings: readonly Finding[] };

export interface TaskRequest extends Pick<
  SolveRequest,
  'writeTests' | 'redraft' | 'earlierWording' | 'continues'
> {
  readonly task: string;
  /** Protected files that candidates may change, for this task only. */
  readonly unlocked?: readonly string[];
  /** The tests to turn green. */
  readonly targets?: readonly string[];
}

/** What the form holds when the task on show is tried again. */
export interface Retry {
  readonly text: string;
  /** The text is the task itself, edited, and not a hint to add to it. */
  readonly isRewording: boolean;
  /** Besides those that were. */
  readonly unlocked: readonly string[];
  /** What to do about the task's approved tests, other than to use them. */
  readonly tests?: 'edit' | 'redraft';
}

export interface SavedLesson {
  readonly kind: 'saved';
  readonly id: string;
  /** It was to be added, and the library had it already. */
  readonly known: boolean;
}

export type CandidateChoice = Required<Choice>;

/** All that the user can do. The sidebar, the commands and the buttons of messages share these. */
export interface Actions {
  solve(task: TaskRequest): void;
  solveAgain(retry: Retry): void;
  chooseTargets(targets: readonly string[]): void;
  answerOffer(accepted: boolean): void;
  openDraft(path: string): void;
  approveDraft(): void;
  declineDraft(): void;
  acceptEstimate(): void;
  /** `null` for none of the choices. */
  confirm(choice: string | null): void;
  cancel(): void;
  learnFromFix(): void;
  checkSetup(): void;
  dismiss(): void;

  /** Newest first. */
  listRuns(limit: number): readonly RunSummary[];
  /** `null` turns back to the latest. */
  showRun(id: string | null): void;
  openDiff(choice: Choice): void;
  /** Side by side, with the one that it is set against on the left. */
  compare(choice: CandidateChoice & { readonly against: number }): void;
  openTestOutput(choice: CandidateChoice): void;
  openTranscript(choice: CandidateChoice): void;
  /** Asks first about a candidate that breaks a test or fixes none. */
  apply(choice: Choice): void;
  undo(): void;

  /** Adds a lesson when `id` is `null`. A refusal comes back, to be shown beside the text. */
  saveLesson(change: {
    readonly id: string | null;
    readonly edit: LessonEdit;
  }): Problem | SavedLesson;
  editLesson(change: { readonly id: string; readonly edit: LessonEdit }): void;
  /** Asks first. */
  deleteLesson(id: string): void;
  seedFromHistory(): void;
  /** Shows what it would send first. */
  seedFromConversations(): void;
  saveInstruction(change: { readonly id: string; readonly text: string }): Problem | null;
  evolve(): void;
  evolveFrom(parent: string): void;
  changeInstruction(request: { readonly id: string; readonly change: InstructionChange }): void;
  openFile(place: { readonly file: string; readonly line?: number }): void;

  practice(): void;
  restartPractice(): void;
  measure(): void;
  audit(): void;
  auditFile(file: string): void;
  reviewAudit(): void;
  mineMore(): void;
  openReport(): void;
  saveReport(): void;

  showLessons(): void;
  shareAndExport(): void;
  exportLessons(): void;
  importFile(): void;

  chooseModel(): void;
  setKey(): void;
  setTestCommand(): void;
  allowNetwork(): void;
  reviewAccess(): void;
  chooseFolder(): void;
  openFolder(): void;
  manageTrust(): void;
  openSettings(): void;
  openSetting(name: string): void;
  showSourceControl(): void;
  showLog(): void;
}

export type ActionName = keyof Actions;

/** An action that takes no argument. */
export type PlainAction = {
  [Name in ActionName]: Parameters<Actions[Name]> extends [] ? Name : never;
}[ActionName];

export type Tab = 'solve' | 'lessons' | 'instructions' | 'progress';

export type FromSidebar =
  /** The page has loaded, as it does each time it is shown, and wants the whole state. */
  | { readonly type: 'ready' }
  | {
      readonly type: 'action';
      readonly id: number;
      readonly name: ActionName;
      readonly args: readonly unknown[];
    };

export type ToSidebar =
  | { readonly type: 'state'; readonly state: SidebarState }
  /** Only the parts that changed, so that a streaming candidate does not resend the library. */
  | { readonly type: 'change'; readonly change: Partial<SidebarState> }
  | { readonly type: 'show'; readonly tab: Tab }
  /** An action has ended. `result` is absent if it failed; the extension has then said why. */
  | { readonly type: 'done'; readonly id: number; readonly result?: unknown };
