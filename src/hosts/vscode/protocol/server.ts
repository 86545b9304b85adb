/**
 * Every message between the extension and the language server. To add a call, give it a line in
 * `Calls`, in `ACCESS` and in the server's handlers; the compiler asks for each.
 */
import type { Problem } from './problem';
import type {
  AccessQuestion,
  AddedLesson,
  Applied,
  AppliedCandidate,
  ApplyRequest,
  Audit,
  AuditRequest,
  Choice,
  Comparison,
  Correction,
  Download,
  DraftToReview,
  EngineEvent,
  Estimate,
  EvaluateRequest,
  Evaluation,
  Evolution,
  EvolveRequest,
  Export,
  ExportRequest,
  Finding,
  Import,
  ImportRequest,
  InstructionChange,
  InstructionReport,
  Learning,
  LearnRequest,
  LessonEdit,
  LessonReport,
  LibraryReport,
  Practice,
  Proposal,
  Remedy,
  Review,
  Run,
  Seeded,
  SeedRequest,
  SolveRequest,
  Staging,
  TargetChoice,
  TestDraft,
  TestRecipe,
  Training,
  TrainRequest,
} from './values';

/** What the extension asks of the server. */
interface Calls {
  solve(request: SolveRequest): Run;
  learn(request: LearnRequest): Learning;
  doctor(nothing: null): Finding[];
  evolve(request: EvolveRequest): Evolution;
  /** Asks what the calls that run tests would ask, and runs nothing. */
  confirmTests(nothing: null): null;
  /** The remembered answers to `grantAccess`, a line for each. */
  grants(nothing: null): string[];
  revokeGrants(nothing: null): null;

  train(request: TrainRequest): Training;
  evaluate(request: EvaluateRequest): Evaluation;
  /** The files that could be audited. */
  ruleFiles(nothing: null): string[];
  audit(request: AuditRequest): Audit;
  applyAudit(request: ApplyRequest): Proposal | null;
  /** Adds another round of practice tasks, and says how that went. */
  mineMore(nothing: null): { readonly message: string; readonly remedies: readonly Remedy[] };
  practice(nothing: null): Practice;
  /** A self-contained page. */
  practiceReport(nothing: null): string;

  exportLessons(request: ExportRequest): Export;
  importRules(request: ImportRequest): Import;
  seedLessons(request: SeedRequest): Seeded;
  /** What the user told other agents in this folder, and no model has read. */
  newCorrections(nothing: null): Correction[];

  apply(choice: Choice): AppliedCandidate;
  undo(nothing: null): Applied;
  lastApplied(nothing: null): AppliedCandidate | null;
  runs(limit: number): Run[];
  review(choice: Choice): Review;
  compare(choice: Choice & { readonly against: number }): Comparison;

  /** Finding stale lessons runs git, so only a trusted workspace may ask for it. */
  library(options: { readonly findStale: boolean }): LibraryReport;
  addLesson(lesson: LessonEdit & { readonly text: string }): AddedLesson;
  editLesson(change: { readonly id: string; readonly edit: LessonEdit }): LessonReport;
  deleteLesson(id: string): LessonReport;
  /** Writes out the evidence that only this clone has, and tells how many events that was. */
  share(nothing: null): number;
  /** Shares the evidence, and stages `.grpo/` with it. */
  stageLessons(nothing: null): Staging;
  changeInstruction(request: {
    readonly id: string;
    readonly change: InstructionChange;
  }): InstructionReport;

  /** The model that a solve would use, once the environment has filled the settings' gaps. */
  model(nothing: null): {
    readonly name: string | null;
    readonly baseUrl: string;
    /** The command that plays the candidates in its place. */
    readonly agent: string | null;
  };
  presets(nothing: null): readonly Preset[];
  hasKey(baseUrl: string): boolean;
  listModels(baseUrl: string): readonly string[];
  /** Makes a test call, which holds nothing from the workspace. */
  tryModel(choice: ModelChoice): null;

  /** The folder of a fresh copy of the sample project. */
  createSample(nothing: null): string;
  /** The JSON Schema of `.grpo/config.json`, as text. */
  configSchema(nothing: null): string;
}

export type CallName = keyof Calls;
export type Params<Name extends CallName> = Parameters<Calls[Name]>[0];
export type Result<Name extends CallName> = ReturnType<Calls[Name]>;

/** What each call needs: no folder at all, any folder, or a folder that the user trusts. */
export const ACCESS: Record<CallName, 'anywhere' | 'folder' | 'trusted'> = {
  solve: 'trusted',
  learn: 'trusted',
  doctor: 'trusted',
  evolve: 'trusted',
  confirmTests: 'trusted',
  grants: 'folder',
  revokeGrants: 'folder',
  train: 'trusted',
  evaluate: 'trusted',
  ruleFiles: 'trusted',
  audit: 'trusted',
  applyAudit: 'trusted',
  mineMore: 'trusted',
  practice: 'trusted',
  practiceReport: 'trusted',
  exportLessons: 'trusted',
  importRules: 'trusted',
  seedLessons: 'trusted',
  newCorrections: 'trusted',
  apply: 'trusted',
  undo: 'trusted',
  // A repository can ship runs of its own making, so even reading them waits for trust.
  lastApplied: 'trusted',
  runs: 'trusted',
  review: 'trusted',
  compare: 'trusted',
  library: 'folder',
  addLesson: 'trusted',
  editLesson: 'trusted',
  deleteLesson: 'trusted',
  share: 'trusted',
  stageLessons: 'trusted',
  changeInstruction: 'trusted',
  model: 'anywhere',
  presets: 'anywhere',
  hasKey: 'anywhere',
  listModels: 'anywhere',
  tryModel: 'anywhere',
  createSample: 'anywhere',
  configSchema: 'anywhere',
};

export interface ModelChoice {
  readonly name: string;
  /** Absent for the built-in model and the editor's own. */
  readonly baseUrl?: string;
}

export interface Preset {
  readonly label: string;
  /** A part in angle brackets is for the user to fill in. */
  readonly baseUrl: string;
  readonly needsKey: boolean;
}

/** Request, extension to server: a `Call`, answered by a `Reply`. */
export const CALL = 'grpo/call';

export interface Call<Name extends CallName = CallName> {
  /** Ties events and questions to the call that they come from. */
  readonly id: number;
  readonly name: Name;
  readonly params: Params<Name>;
  readonly root: string | null;
  readonly settings: RawSettings;
}

/** The `grpo.<section>.<name>` settings that someone has set, as written. The server checks them. */
export type RawSettings = Readonly<Record<string, Readonly<Record<string, unknown>>>>;

export type Reply<Value> =
  | { readonly kind: 'done'; readonly value: Value }
  | { readonly kind: 'failed'; readonly problem: Problem }
  | { readonly kind: 'cancelled' };

/** Notification, server to extension: a `CallEvent`. */
export const EVENT = 'grpo/event';

export interface CallEvent {
  readonly call: number;
  readonly event: EngineEvent;
}

/** What the server asks of the extension in the middle of a call. */
interface Questions {
  /** Asked once in each call that runs tests. The extension remembers what the user allowed. */
  allowTests(recipe: TestRecipe): boolean;
  /** `null` if the user left it open. The server remembers, as the command line does. */
  grantAccess(question: AccessQuestion): boolean | null;
  confirmDownload(download: Download): boolean;
  chooseTargets(choice: TargetChoice): readonly string[];
  confirmEstimate(estimate: Estimate): boolean;
  offerTests(nothing: null): boolean;
  /** The files as the user approved them, or `null` if they declined. */
  reviewTests(draft: DraftToReview): TestDraft['files'] | null;
  /** The key stored for an endpoint's origin. It travels here and never in the environment. */
  key(origin: string): string | null;
}

export type QuestionName = keyof Questions;
export type Subject<Name extends QuestionName> = Parameters<Questions[Name]>[0];
export type Answer<Name extends QuestionName> = ReturnType<Questions[Name]>;

/** Request, server to extension: a `Question`, answered by its `Answer`. */
export const QUESTION = 'grpo/question';

export interface Question<Name extends QuestionName = QuestionName> {
  readonly call: number;
  readonly name: Name;
  readonly subject: Subject<Name>;
}
