import type { Definition } from '../../code/syntax/definition';
import type { ImportedRule } from '../../library/rule-files/withheld';

/** What every candidate of a group is told. */
export interface TaskStatement {
  readonly task: string;
  readonly context: Context;
  /** The targets' failures at baseline; empty when there is no target. */
  readonly failures: string;
  /** Tests that no candidate sees will judge it, as in a replay task. */
  readonly hasHiddenTests?: boolean;
  readonly unlocked: readonly string[];
  /** In a follow-up: the work so far, which the context's files hold. */
  readonly earlierDiff?: string;
  /** Absent in older runs. */
  readonly testCommands?: TestCommands;
}

/** Shell lines, to be run at the workspace's root. */
export interface TestCommands {
  readonly all: readonly string[];
  /** For one of the repository's own tests. Absent where the runner has no way. */
  readonly one?: string;
}

/** The part of the repository that every candidate of a group is shown first. */
export interface Context {
  /** The repository's own AGENTS.md or the like. */
  readonly guides: readonly Guide[];
  /** Its folders and files, in brief. Absent for a small model, and in older runs. */
  readonly map?: string;
  /** Most relevant first. */
  readonly files: readonly ContextFile[];
  /** The functions most likely to need the change, best first. Each is whole in `files`. */
  readonly likelyFunctions: readonly LikelyFunction[];
  /** Those that are withheld were left out of the above, and must stay out of what is read later. */
  readonly importedRules?: readonly ImportedRule[];
}

export interface Guide {
  readonly path: string;
  readonly text: string;
  /** The window had room for only its start, or for none of it. */
  readonly isCut?: boolean;
}

export interface ContextFile {
  readonly path: string;
  /** The file's own lines, unnumbered. In an excerpt, a marker line stands for each gap. */
  readonly text: string;
  readonly extent: 'whole' | 'excerpt';
  readonly role: 'source' | 'test';
  /** Why it was chosen, for the user: "in a stack trace". */
  readonly reason: string;
}

export interface LikelyFunction {
  readonly path: string;
  readonly definition: Definition;
}

/** Where the user is looking in the editor. Lines count from 1. */
export interface Focus {
  readonly path: string;
  readonly selection?: { readonly startLine: number; readonly endLine: number };
}
