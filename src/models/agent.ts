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
  /** The copy holds what `files` and `read` show, as its one commit. */
  readonly snapshot: Pick<Snapshot, 'id' | 'base' | 'files' | 'read'>;
  /** Laid over that commit: the candidate's work so far. */
  readonly base: Patch;
}

export interface AgentOptions {
  readonly signal: AbortSignal;
  /** Called when the agent leaves the queue. */
  readonly onStart?: () => void;
  /** Called once for a run that started, however it ends. */
  readonly onUsage?: (usage: Usage) => void;
}

export interface AgentWork {
  /** What it printed, capped and without secrets. */
  readonly output: string;
  readonly timedOut: boolean;
  readonly changes: Changes;
  readonly usage: Usage;
}

/** How the working copy differs from its commit, the agent's scratch files aside. */
export type Changes =
  | {
      readonly kind: 'read';
      readonly files: readonly Omit<FileChange, 'before'>[];
      readonly leftOut: readonly LeftOut[];
    }
  | { readonly kind: 'too-large'; readonly why: string };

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
