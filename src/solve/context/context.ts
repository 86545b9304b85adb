import type { Definition } from '../../code/syntax/definition';
import type { ImportedRule } from '../../library/rule-files/withheld';

/** What every candidate of a group is told. */
export interface TaskStatement {
  readonly task: string;
  readonly context: Context;
  /** The targets' failures at baseline; empty when there is no target. */
  readonly failures: string;
  readonly unlocked: readonly string[];
}

/** The part of the repository that every candidate of a group is shown first. */
export interface Context {
  /** The repository's own AGENTS.md or the like. */
  readonly guides: readonly { readonly path: string; readonly text: string }[];
  /** Most relevant first. */
  readonly files: readonly ContextFile[];
  /** The functions most likely to need the change, best first. Each is whole in `files`. */
  readonly likelyFunctions: readonly LikelyFunction[];
  /** Those that are withheld were left out of the above, and must stay out of what is read later. */
  readonly importedRules?: readonly ImportedRule[];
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
