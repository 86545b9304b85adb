/** The engine's plain values that cross to the editor. Types only: none of its code goes along. */
export type { Access } from '../core/access';
export type { Focus } from '../core/context';
export type { EditorFailure, EditorModel, EditorRequest } from '../core/editor-models';
export type { FaultKind } from '../core/fault';
export type { InstructionReport } from '../core/instruction';
export type { AddedLesson, LessonEdit, LessonReport, LessonStatus, Standing } from '../core/lesson';
export type { LibraryEffect } from '../core/lessons/library-effect';
export type { FileProblem } from '../core/library';
export type { ArmResult, Conclusion, Evaluation, Measure } from '../core/practice/evaluation';
export type { Practice } from '../core/practice/results';
export type { Estimate, Training, TrainingStep } from '../core/practice/training';
export type { PlainRemedy, Remedy } from '../core/remedy';
export type { Candidate, CandidateState, Learned, Plan, Run, SetAside, Verdict } from '../core/run';
export type { IgnoreRule, Staging } from '../core/staging';
export type { TestRecipe } from '../core/test-recipe';
export type { Confinement } from '../core/test-run';
export type { Tally, Trend } from '../core/trend';
export type { Usage } from '../core/usage';
export type { AccessQuestion } from '../engine/access/port';
export type {
  AppliedCandidate,
  Choice,
  DraftToReview,
  EngineEvent,
  Evolution,
  EvolveRequest,
  Finding,
  InstructionChange,
  Learning,
  LearnRequest,
  LibraryReport,
  Review,
  SolveRequest,
  Step,
  TargetChoice,
  TestDraft,
} from '../engine/api';
export type * from '../engine/exports/api';
export type { Applied, Download, Progress, UnsavedFile } from '../engine/ports';
export type { EvaluateRequest, TrainRequest } from '../engine/practice/api';
