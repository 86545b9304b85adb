/**
 * All that the engine needs from the outside. An expected failure is thrown as a `Fault`, and an
 * aborted call rejects with its signal's reason.
 */
import type { Completion, ModelProfile, Prompt } from '../core/chat';
import type { Config, TestConfig } from '../core/config';
import type { Range } from '../core/context/lines';
import type { Definition } from '../core/definition';
import type { KeptDraft } from '../core/drafted-tests';
import type { ReplayBuffer } from '../core/instructions/replay';
import type { FileProblem, Library, LibraryChange } from '../core/library';
import type { LineEnding } from '../core/line-endings';
import type { Patch } from '../core/patch';
import type { RunRecord } from '../core/run';
import type { Price } from '../core/settings';
import type { SuiteSummary, TestResult, TestRun, Withheld } from '../core/test-run';
import type { FunctionBody } from '../core/tasks/function-body';
import type { Agent } from './agent/port';
import type { CheckStore } from './consult/port';
import type { EpisodeStore, History } from './episodes/port';
import type { RuleFiles } from './exports/port';
import type { PracticeStore } from './practice/port';
import type { Repository } from './repository';
import type { CommitLookup, TaskStore } from './tasks/port';

export interface Ports {
  readonly workspace: Workspace;
  readonly models: Models;
  readonly syntax: Syntax;
  readonly store: Store;
  readonly episodes: EpisodeStore;
  readonly history: History & CommitLookup;
  readonly replay: ReplayStore;
  readonly tasks: TaskStore;
  readonly practice: PracticeStore;
  readonly checks: CheckStore;
  readonly ruleFiles: RuleFiles;
  readonly now: () => Date;
}

// The workspace and its tests

export interface Workspace {
  /** Freezes the workspace without changing it. The caller must `close` the snapshot. */
  snapshot(options: SnapshotOptions): Promise<Snapshot>;
  /** An earlier snapshot, with today's dependencies; `undefined` once it has left the cache. */
  reopen(id: string): Promise<Snapshot | undefined>;
  /** The snapshot without its changes since a git revision. The caller must `close` the new one. */
  rewind(
    snapshot: Snapshot,
    options: { readonly revision: string; readonly signal?: AbortSignal },
  ): Promise<{ snapshot: Snapshot; kept: Kept }>;
  /** Finds out how the snapshot is tested. It runs none of the repository's code. */
  suite(snapshot: Snapshot, config: SuiteConfig): Promise<Suite>;
  /** Writes a patch to the user's tree, all or nothing. Throws a `conflict` rather than overwrite. */
  apply(patch: Patch, source: Pick<Applied, 'run' | 'candidate'>): Promise<Applied>;
  /** Takes back the latest apply not yet undone, if its files are unchanged since. */
  undo(): Promise<Applied>;
  /** What `undo` would take back. */
  lastApplied(): Promise<Applied | undefined>;
}

/** What differs from a revision and cannot be taken back, so that both sides are tested with it. */
export interface Kept {
  /** From the top of the repository. */
  readonly paths: readonly string[];
  /** Those in `.grpo/config.json`. */
  readonly testCommands: boolean;
}

export interface SuiteConfig extends TestConfig {
  /** The tests' view of history holds no file's content, since a task's answer lies there. */
  readonly hidesAnswers?: boolean;
}

export interface SnapshotOptions {
  /** Text that the editor holds and the disk does not. */
  readonly unsaved?: readonly UnsavedFile[];
  /** It will not be reopened, so it must not push one that may be out of the cache. */
  readonly disposable?: boolean;
  readonly signal?: AbortSignal;
}

export interface UnsavedFile {
  readonly path: string;
  readonly text: string;
}

export interface Snapshot {
  /** Equal for equal content. `.grpo/` does not count. */
  readonly id: string;
  /** For a practice task's view, which cannot be reopened: the stored snapshot that it lies over. */
  readonly base?: string;
  /** The commit that the workspace was on. */
  readonly commit: string | null;
  /** Regular files, sorted. Never `.grpo/`, an ignored file or a link. */
  readonly files: readonly string[];
  /** Absent outside git, and before the first commit. */
  readonly repository?: Repository;
  /** `undefined` unless the path is in `files`. */
  read(path: string): Promise<Uint8Array | undefined>;
  isExecutable(path: string): boolean;
  /** The line ending that `.gitattributes` sets for a path, which need not exist. */
  lineEnding(path: string): Promise<LineEnding | undefined>;
  /** Lines in text files that hold any of the literal texts, at most `limit` of them. */
  search(texts: readonly string[], options: SearchOptions): Promise<Match[]>;
  /** Why no file may be written at this well-formed path ("it is ignored by git"), if so. */
  refusal(path: string): Promise<string | undefined>;
  /** The change from an earlier snapshot to this one; `undefined` if the earlier one is gone. */
  changesSince(id: string): Promise<Patch | undefined>;
  close(): Promise<void>;
}

export interface SearchOptions {
  readonly limit: number;
  readonly wholeWord?: boolean;
  readonly perFile?: number;
  /** Files whose matches are neither given nor counted. */
  readonly skip?: (path: string) => boolean;
}

export interface Match {
  readonly path: string;
  readonly line: number;
  readonly text: string;
}

export interface Applied {
  readonly run: string;
  /** An index into the run's candidates. An earlier release's journal does not tell. */
  readonly candidate?: number;
  readonly paths: readonly string[];
  /** Files that the user had edited meanwhile. Their merged text has not been tested. */
  readonly merged: readonly string[];
}

export interface Suite {
  readonly summary: SuiteSummary;
  /** The whole suite on the untouched snapshot, from the cache when nothing has changed, unless `fresh`. */
  baseline(
    signal: AbortSignal,
    options?: { readonly fresh?: boolean },
  ): Promise<{ readonly run: TestRun; readonly cached: boolean }>;
  /** Tests the snapshot plus a patch in a slot, waiting for one to be free. */
  run(request: TestRequest): Promise<TestRun>;
  /**
   * The self-check: breaks these files in a slot and tells whether the tests notice. They do not
   * when they run a stale build, or never load the files. The answer is cached.
   */
  notices(paths: readonly string[], request: Omit<TestRequest, 'patch'>): Promise<boolean>;
  /** Leaves the user's version of each protected file, or part of a file, that is not unlocked. */
  protect(patch: Patch, options: ProtectOptions): Promise<{ patch: Patch; withheld: Withheld[] }>;
}

export interface TestRequest {
  readonly patch: Patch;
  /** Run at least these, as narrowly as the runner allows. Other results may come too. */
  readonly only?: readonly TestResult[];
  /** Shortens the default timeout, but not one that the user chose. */
  readonly timeoutMs?: number;
  readonly signal: AbortSignal;
}

export interface ProtectOptions {
  readonly baseline: readonly TestResult[];
  /** Paths or globs. `.grpo/` cannot be unlocked. */
  readonly unlocked: readonly string[];
}

export interface Syntax {
  /** In order of position, methods included. None for a language that we cannot parse. */
  definitions(path: string, text: string): Promise<Definition[]>;
  /** The functions that parse and are no tests, with the ways to break each. */
  bodies(path: string, text: string): Promise<FunctionBody[]>;
  parses(path: string, text: string): Promise<boolean>;
  /** The first syntax error after an edit, in a file of code or data that had none before. */
  newError(path: string, edit: { before: string; after: string }): Promise<string | undefined>;
  /** The imports that an edit left unused, in a language where that is an error. */
  orphanedImports(path: string, edit: { before: string; after: string }): Promise<Range[]>;
}

// Models

export interface Models {
  /** Checks the settings, the endpoint and the key without spending tokens. The caller must `close`. */
  connect(options: ConnectOptions): Promise<Connection>;
}

export interface ConnectOptions {
  readonly signal: AbortSignal;
  /** Asked before the built-in model downloads anything. */
  readonly confirmDownload: (download: Download) => Promise<boolean>;
  readonly onProgress: (progress: Progress) => void;
  readonly onNotice: (text: string) => void;
}

export interface Download {
  /** "SmolLM2-1.7B-Instruct and its runtime". */
  readonly what: string;
  readonly bytes: number;
  readonly folder: string;
}

export interface Progress {
  readonly what: string;
  /** From 0 to 1, where known. */
  readonly fraction?: number;
  readonly secondsLeft?: number;
}

export interface Connection {
  readonly solver: Model;
  readonly reflector: Model;
  readonly embedder?: Embedder;
  close(): Promise<void>;
}

export interface Model {
  readonly name: string;
  readonly profile: ModelProfile;
  /** Absent when unknown. */
  readonly price?: Price;
  /** Present when this stands for a command-line agent, which cannot `complete`. */
  readonly agent?: Agent;
  /** Queues, retries and adapts to the endpoint. It never returns part of a failed reply. */
  complete(prompt: Prompt, options: CompleteOptions): Promise<Completion>;
}

export interface CompleteOptions {
  readonly temperature: number;
  readonly seed?: number;
  readonly signal: AbortSignal;
  /** Called with 0 when the request leaves the queue, then with an estimate as the reply streams. */
  readonly onOutputTokens?: (soFar: number) => void;
  /** Called when a request has failed, before the pause that leads to the `next` of its `tries`. */
  readonly onRetry?: (retry: { readonly next: number; readonly tries: number }) => void;
}

export interface Embedder {
  readonly name: string;
  embed(texts: readonly string[], signal: AbortSignal): Promise<Float32Array[]>;
}

// The `.grpo/` folder

/** Reading creates no file. Any number of processes may write at once. */
export interface Store {
  /** The defaults when there is no file. Throws a `Fault` with file and line when it is broken. */
  config(): Promise<Config>;
  /** Returns the same `lessons` and `evidence` arrays for as long as they are unchanged on disk. */
  library(): Promise<Library>;
  /** An error if a sparse checkout leaves out any of the folder. It runs git, as `change` does. */
  leftOut(): Promise<FileProblem[]>;
  /**
   * Decides on a change from the library as it is under the lock, and makes it durable. Events
   * wait in `local/` until a lesson or instruction file changes, and then go out as one file.
   */
  change(decide: (library: Library) => LibraryChange): Promise<void>;
  /** Until it is released or this process dies, a run saved as `running` is loaded as such. */
  holdRun(id: string): Promise<{ release(): void }>;
  saveRun(record: RunRecord): Promise<void>;
  /** Ids of the kept runs, newest first. */
  runIds(): Promise<string[]>;
  /** One that was saved as `running`, and that nobody holds, comes back `interrupted`. */
  loadRun(id: string): Promise<RunRecord | undefined>;
  draftFor(task: string): Promise<KeptDraft | undefined>;
  /** `null` forgets the task's draft. */
  keepDraft(task: string, draft: KeptDraft | null): Promise<void>;
}

/** The replay buffer. It holds code, so it stays in `.grpo/local/`. */
export interface ReplayStore {
  read(): Promise<ReplayBuffer>;
  update(change: (buffer: ReplayBuffer) => ReplayBuffer): Promise<void>;
}
