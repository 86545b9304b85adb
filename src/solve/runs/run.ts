import type { FaultKind } from '../../base/fault';
import type { DiffSize, Patch } from '../../base/patch';
import type { Remedy } from '../../base/remedy';
import type { Usage } from '../../models/usage';
import type { SuiteSummary, TestResult, Withheld } from '../../testing/test-run';
import type { ContextFile, TaskStatement } from '../context/context';
import type { Action } from './action';
import type { TestFile } from './drafted-tests';
import type { Selection } from './selection';
import type { Said } from './transcript';

export type Verdict = 'solved' | 'partial' | 'unverified' | 'unsolved' | 'error';

export type RunStatus =
  | 'running'
  /** It reached its verdict. Learning may still be going on. */
  | 'finished'
  | 'cancelled'
  /** Its window or terminal closed, or its process died. */
  | 'interrupted';

export type CandidateState =
  | 'waiting'
  | 'writing'
  | 'reading'
  /** A command of its own. */
  | 'running'
  | 'testing'
  | 'done'
  | 'gave-up'
  /** It made no change, and has a question for the user. */
  | 'asked'
  /** Its first attempt was cut short by a budget, Cancel or `--first`. */
  | 'stopped'
  /** The endpoint or the machine failed it. */
  | 'faulted';

/** A candidate as it stands: the figures are those of its best attempt so far. */
export interface Candidate {
  /** From 0. People see it counted from 1. */
  readonly index: number;
  readonly state: CandidateState;
  /** What holds it up just now, such as "waiting for the model, try 2 of 4". */
  readonly delay?: string;
  /** The attempt under way, or the last: 1 is the first, 2 the first repair. */
  readonly attempt: number;
  /** Its model calls so far, over all attempts. */
  readonly steps: number;
  readonly actions: readonly Action[];
  /** `null` until scored, and for good if a fault left nothing to score. */
  readonly reward: number | null;
  readonly firstReward: number | null;
  readonly fixed: readonly string[];
  readonly broken: readonly string[];
  readonly lessons: readonly string[];
  readonly instruction: string | null;
  /** Each with the attempt that it was recalled for. */
  readonly episodes: readonly {
    readonly id: string;
    readonly why: string;
    readonly attempt: number;
  }[];
  /** It was given nothing learned, to measure the whole library's effect. */
  readonly control: boolean;
  readonly diff: string;
  readonly size: DiffSize;
  readonly withheld: readonly Withheld[];
  /** It special-cases a test's input. */
  readonly specialCased: boolean;
  /** A slow suite was not run whole for it, so its reward is the most that it could earn. */
  readonly deferred?: boolean;
  /** Its own account of its change. */
  readonly summary: string | null;
  readonly question: string | null;
  /** Of the tests that it added: how many there are, and which of them failed before its change. */
  readonly newTests: { readonly added: number; readonly red: readonly string[] };
  /** What its rivals' tests, the repository's checks and the review have against it. */
  readonly objections: readonly string[];
  /** What the figures do not say: why an edit was refused, why it gave up. */
  readonly note: string | null;
  readonly usage: Usage;
  readonly durationMs: number;
}

/** A test that counts neither for nor against a candidate. */
export interface SetAside {
  readonly id: string;
  readonly reason: 'flaky' | 'needs-network' | 'needs-access' | 'already-failing';
  /** With `needs-access`: the files and variables that it reads and was not given, in words. */
  readonly lacks?: string;
}

/** What a run is about to do. It is known before any tokens are spent. */
export interface Plan {
  readonly model: string;
  readonly suite: SuiteSummary;
  readonly passing: number;
  readonly targets: readonly string[];
  readonly setAside: readonly SetAside[];
  /** What the code of the targets uses and the tests were not given, in words. */
  readonly targetsLack?: string;
  /** In a follow-up: the earlier patch had fixed every target already. */
  readonly fixedEarlier?: boolean;
  /** The files that go to the model. */
  readonly sent: readonly Pick<ContextFile, 'path' | 'extent' | 'reason'>[];
}

export interface Learned {
  /** `propose`: a change to an approved lesson, which waits for a person. */
  readonly op: 'add' | 'modify' | 'merge' | 'delete' | 'propose';
  readonly id: string;
  readonly text: string;
}

/** An earlier request, and what the candidate that the user went on with said to it. */
export interface Exchange {
  readonly run: string;
  readonly candidate: number | null;
  readonly task: string;
  readonly reply: string;
}

/** One solve, as `grpo solve --json` prints it. */
export interface Run {
  readonly run: string;
  readonly task: string;
  /** What this run follows up on, oldest first. */
  readonly conversation: readonly Exchange[];
  /** What the user named besides the task. */
  readonly named: { readonly targets: readonly string[]; readonly unlocked: readonly string[] };
  readonly startedAt: string;
  readonly status: RunStatus;
  /** Of a run that did not finish, it is the verdict on the candidates that had been scored. */
  readonly verdict: Verdict;
  readonly message: string;
  /** Set when the verdict is `error`. */
  readonly fault: FaultKind | null;
  readonly winner: number | null;
  /** `null` without a winner. */
  readonly selection: Selection | null;
  /** What the candidates need to know. A follow-up answers it. */
  readonly question: string | null;
  /** `null` when the run failed before it had one. */
  readonly plan: Plan | null;
  /** Approved ones are applied with any candidate. */
  readonly draftedTests: { readonly approved: boolean; readonly diff: string } | null;
  readonly candidates: readonly Candidate[];
  readonly learned: readonly Learned[];
  /** The reflector's account of why the candidates failed. */
  readonly diagnosis: string | null;
  /** Why no lesson came of it, once learning is over. */
  readonly whyNoLesson: string | null;
  readonly notices: readonly string[];
  /** What its fault offers as a next step. Without a fault, what its message and notices offer. */
  readonly remedies: readonly Remedy[];
  readonly usage: Usage;
}

/** A run with what is too large or too private to print. It stays in `.grpo/local/`. */
export interface RunRecord {
  readonly run: Run;
  /** The id of the snapshot it started from. */
  readonly snapshot: string;
  readonly statement: TaskStatement;
  readonly targets: readonly TestResult[];
  /** Drafted tests that judged it, and that are not in the user's tree until a candidate is applied. */
  readonly approvedTests: readonly TestFile[];
  /** In a follow-up: the patch that it started from, and then those before that. Any may be in the user's tree. */
  readonly earlierPatches?: readonly Patch[];
  /** A hash of the user's correction of it, once that has been learned from. */
  readonly corrected?: string;
  /** By candidate index. */
  readonly work: readonly CandidateWork[];
}

export interface CandidateWork {
  readonly patch: Patch;
  readonly transcript: readonly Said[];
  /** The extracted failures of its best attempt. */
  readonly failures: string;
  readonly testOutput: string;
}

export interface Learning {
  readonly learned: readonly Learned[];
  readonly diagnosis: string | null;
  readonly whyNoLesson?: string | null;
}
