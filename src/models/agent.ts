import type { FileChange, Patch } from '../base/patch';
import type { Snapshot } from '../workspace/snapshot/snapshot';
import type { Usage } from './usage';

/** A command-line agent. It is not asked for a reply: it edits a working copy. */
export interface Agent {
  /** What it tells of its spending. A cap on anything else cannot be kept. */
  readonly reports: { readonly tokens: boolean; readonly cost: boolean };
  /** Runs it once, when a working copy is free. Throws a `Fault` when it never got to work. */
  work(job: AgentJob, options: AgentOptions): Promise<AgentWork>;
}

export interface AgentJob {
  readonly prompt: string;
  readonly shown: Shown;
  /** Laid over the snapshot: the candidate's work so far. */
  readonly base: Patch;
}

/** A snapshot as a candidate's copy holds it. Paths are from the workspace's root. */
export interface Shown {
  readonly snapshot: Snapshot;
  /** The files from which an imported rule is withheld. */
  readonly withheldFrom: readonly string[];
  /** What the copy holds for one of the user's files. */
  original(path: string, bytes: Uint8Array): Uint8Array;
  /** What it holds for a file of the candidate's patch. */
  patched(path: string, bytes: Uint8Array): Uint8Array;
  /** `after` from the copy, with what it was not shown of `before`. Throws a `Refusal` if that is lost. */
  restored(path: string, change: Pick<FileChange, 'before' | 'after'>): Uint8Array | null;
}

export interface AgentOptions {
  readonly signal: AbortSignal;
  /** Called when the agent leaves the queue. */
  readonly onStart?: () => void;
  /** Called for each reply of its model, if its output shows them. */
  readonly onStep?: () => void;
  /** Called as it begins a tool call. What it returns is called when that ends. */
  readonly onCall?: (call: {
    readonly tool: string;
    readonly subject: string;
  }) => (end: { readonly result: string; readonly failed: boolean }) => void;
  /** Called once for a run that started, however it ends. */
  readonly onUsage?: (usage: Usage) => void;
}

export interface AgentWork {
  /** What it printed, capped and without secrets. */
  readonly output: string;
  /** Its closing words, where they can be told from the rest. */
  readonly summary?: string;
  /** Its model's replies; 1 if it does not tell. */
  readonly steps: number;
  readonly timedOut: boolean;
  readonly changes: Changes;
  readonly usage: Usage;
}

/** What commands changed in a copy, caches and scratch files aside. */
export interface Changes {
  readonly files: readonly Required<Omit<FileChange, 'before'>>[];
  readonly leftOut: readonly LeftOut[];
}

/** A change that no patch can hold. */
export interface LeftOut {
  readonly path: string;
  /** A whole sentence. */
  readonly reason: string;
}

const PREFIX = 'agent:';

/** How an agent stands in evidence and reports, where a model's name would. */
export function agentName(program: string, model?: string): string {
  return model === undefined ? `${PREFIX}${program}` : `${PREFIX}${program}:${model}`;
}

export function isAgentName(name: string): boolean {
  return name.startsWith(PREFIX);
}
