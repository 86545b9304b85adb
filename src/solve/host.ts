import type { Progress } from '../base/progress';
import type { Remedy } from '../base/remedy';
import type { Download } from '../models/model';
import type { Usage } from '../models/usage';
import type { TestFile } from './runs/drafted-tests';
import type { Candidate, Plan, Run } from './runs/run';

/** The editor or terminal that a long call reports to. */
export interface SolveHost {
  readonly signal: AbortSignal;
  readonly emit: (event: SolveEvent) => void;
  readonly confirmDownload: (download: Download) => Promise<boolean>;
  /** Lets the user change the targets when several tests fail. Without it, the proposal stands. */
  readonly chooseTargets?: (choice: TargetChoice) => Promise<readonly string[]>;
  /** Asks whether to draft tests for a task that no failing test can judge. */
  readonly offerTests?: () => Promise<boolean>;
  /** The files as the user approved them, edits and all; `undefined` declines, as its absence does. */
  readonly reviewTests?: (draft: DraftToReview) => Promise<TestDraft['files'] | undefined>;
}

export interface TestDraft {
  readonly files: readonly TestFile[];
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
  'snapshot' | 'model' | 'baseline' | 'drafting' | 'context' | 'candidates' | 'review' | 'learning';

export type SolveEvent =
  | { readonly type: 'step'; readonly step: Step }
  | { readonly type: 'progress'; readonly progress: Progress }
  | { readonly type: 'notice'; readonly text: string; readonly remedies?: readonly Remedy[] }
  | { readonly type: 'plan'; readonly plan: Plan }
  /** Replaces the candidate of the same index. */
  | { readonly type: 'candidate'; readonly candidate: Candidate }
  /** All that the call's models have spent so far. */
  | { readonly type: 'usage'; readonly usage: Usage }
  /** The run is saved by now, and can be reviewed and applied while learning goes on. */
  | { readonly type: 'verdict'; readonly run: Run }
  /** In place of a verdict: what is kept of a solve that was cancelled or interrupted. */
  | { readonly type: 'stopped'; readonly run: Run };
