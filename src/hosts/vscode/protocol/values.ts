/** The engine's plain values that cross to the editor. Types only: none of its code goes along. */
export type { Access } from '../../../testing/access/access';
export type { Focus } from '../../../solve/context/context';
export type {
  EditorFailure,
  EditorModel,
  EditorRequest,
} from '../../../models/editor/editor-models';
export type { FaultKind } from '../../../base/fault';
export type { InstructionReport } from '../../../library/instructions/instruction';
export type {
  AddedLesson,
  LessonEdit,
  LessonReport,
  LessonStatus,
  Standing,
} from '../../../library/lessons/lesson';
export type { LibraryEffect } from '../../../library/lessons/library-effect';
export type { FileProblem } from '../../../base/file-problem';
export type { ArmResult, Conclusion, Evaluation, Measure } from '../../../training/evaluation';
export type { Audit, AuditedRule, Proposal } from '../../../training/audit/audit';
export type { ApplyRequest } from '../../../training/audit/proposal';
export type { AuditRequest } from '../../../training/audit/run-audit';
export type { Practice } from '../../../training/results';
export type { Estimate, Training, TrainingStep } from '../../../training/training';
export type { PlainRemedy, Remedy } from '../../../base/remedy';
export type {
  Candidate,
  CandidateState,
  Learned,
  Plan,
  Run,
  SetAside,
  Verdict,
} from '../../../solve/runs/run';
export type { IgnoreRule, Staging } from '../../../library/staging';
export type { TestRecipe } from '../../../testing/recipe';
export type { Confinement } from '../../../workspace/slots/slot';
export type { Tally, Trend } from '../../../library/trend';
export type { ToolCall } from '../../../models/chat';
export type { Usage } from '../../../models/usage';
export type { AccessQuestion } from '../../../testing/access/grants';
export type { AppliedCandidate, Choice, Comparison, Review } from '../../../solve/apply';
export type { DraftToReview, Step, TargetChoice, TestDraft } from '../../../solve/host';
export type { EngineEvent } from '../../../training/ports';
export type { Evolution, EvolveRequest } from '../../../learning/evolution/evolve';
export type { Finding } from '../../../app/doctor';
export type { InstructionChange } from '../../../library/edit-instructions';
export type { Learning } from '../../../solve/runs/run';
export type { LearnRequest } from '../../../learning/from-fix';
export type { Correction } from '../../../learning/seeding/conversations';
export type { Seeded, SeedRequest } from '../../../learning/seeding/seed';
export type { LibraryReport } from '../../../library/report';
export type { SolveRequest } from '../../../solve/request';
export type { ExportRequest, Export, ExportChange } from '../../../export/export';
export type { ImportRequest, Import } from '../../../export/import';
export type { ExportFormat } from '../../../export/formats';
export type { FoundRule } from '../../../export/intake';
export type { Applied } from '../../../workspace/apply/journal';
export type { Download } from '../../../models/model';
export type { Progress } from '../../../base/progress';
export type { UnsavedFile } from '../../../workspace/snapshot/unsaved';
export type { EvaluateRequest } from '../../../training/evaluate/evaluate';
export type { TrainRequest } from '../../../training/train/training-plan';
