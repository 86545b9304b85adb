import type { ZodType } from 'zod';
import type { Patch } from '../../../base/patch';
import type { Syntax } from '../../../code/syntax/syntax';
import type { ContextFile } from '../../context/context';
import type { CandidateState } from '../../runs/run';
import type { Judge } from '../../scoring/judge';
import type { Testbed } from '../../scoring/testbed';
import type { Sandbox } from '../sandbox/sandbox';
import type { PatchedFiles } from './patched-files';

/** Something that a candidate can do. It refuses a call by throwing a `Refusal`. */
export interface Tool<Input = unknown, Context = ToolContext> {
  readonly name: string;
  readonly description: string;
  readonly input: ZodType<Input>;
  /** What the candidate is said to be doing meanwhile. */
  readonly state: CandidateState;
  readonly needsShell?: boolean;
  /** What a call is about, for the user: a path or a command. */
  subject(input: Input): string;
  use(input: Input, context: Context): Promise<ToolOutput>;
}

export interface ToolContext extends ReadingContext {
  readonly testbed: Testbed;
  readonly judge: Judge;
  readonly syntax: Syntax;
  readonly unlocked: readonly string[];
  /** Shows the user how a long test run is getting on. */
  readonly onProgress?: (text: string) => void;
}

/** All that it takes to read and search. */
export interface ReadingContext {
  /** The candidate's work so far, which `files` hold. */
  readonly patch: Patch;
  readonly files: PatchedFiles;
  readonly shell?: Sandbox;
  /** The workspace's root as the shell sees it. */
  readonly root?: string;
  /** How many characters the output may have. */
  readonly room: number;
  readonly signal: AbortSignal;
}

export interface ToolOutput {
  /** For the model. */
  readonly text: string;
  /** For the user, in a few words: "exit code 1". */
  readonly result?: string;
  /** A command or a test went wrong, and `text` says how. */
  readonly failed?: boolean;
  /** The candidate's work, if the call may have changed it. */
  readonly patch?: Patch;
  readonly read?: Pick<ContextFile, 'path' | 'extent'>;
}
