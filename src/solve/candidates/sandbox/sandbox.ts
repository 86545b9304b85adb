import type { Patch } from '../../../base/patch';
import type { LeftOut } from '../../../models/agent';
import type { Snapshot } from '../../../workspace/snapshot/snapshot';
import type { TaskStatement } from '../../context/context';

/** Where the candidates of one task get a shell. Nothing is copied until a command runs. */
export type Sandboxes =
  | {
      readonly kind: 'available';
      /** The workspace's root as commands see it, where that is the same for every candidate. */
      readonly root?: string;
      /** The caller must `close` it. */
      open(): Sandbox;
    }
  | { readonly kind: 'unavailable'; readonly why: string };

export type OpenSandboxes = (task: {
  readonly snapshot: Snapshot;
  readonly statement: TaskStatement;
}) => Promise<Sandboxes>;

/** One candidate's own copy of the snapshot. */
export interface Sandbox {
  /** Runs a shell line at the workspace's root, in files that hold the snapshot and `patch`. */
  run(command: ShellCommand): Promise<ShellResult>;
  close(): Promise<void>;
}

export interface ShellCommand {
  readonly line: string;
  /** The candidate's work so far, edits by other tools included. */
  readonly patch: Patch;
  /** Without it, standard input is empty and closed. */
  readonly input?: string;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

export interface ShellResult {
  /** `null` when it was killed. */
  readonly exitCode: number | null;
  readonly timedOut: boolean;
  /** Standard output and error together, capped, and without secrets. */
  readonly output: string;
  /** The candidate's work now: how the copy differs from the snapshot, caches and scratch files aside. */
  readonly patch: Patch;
  /** What this command changed that no patch can hold. */
  readonly leftOut: readonly LeftOut[];
}
