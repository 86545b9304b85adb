import type { Project } from '../project';
import type { Options } from '../shell';

/** One thing that a tool has to say. */
export interface Diagnostic {
  readonly path: string;
  readonly line: number;
  readonly message: string;
}

export type Output = Readonly<Record<'stdout' | 'stderr', string>>;

/** `undefined` when the output shows that the tool did not get through the code. */
export type Reader = (output: Output) => Diagnostic[] | undefined;

interface Common {
  readonly name: string;
  /** The command that only tells that it is installed. */
  readonly probe: string;
  /** The paths that it reads. */
  readonly reads: RegExp;
  /** Globs for the names of files that hold its settings and nothing else. */
  readonly files?: readonly string[];
  /** Its dotted key or its section, in files that hold other settings too. `|` separates several. */
  readonly sections?: Readonly<Record<string, string>>;
  /** Globs for the names of further files that steer it, but are no sign that it is used. */
  readonly alsoObeys?: readonly string[];
  /** The start of a command that runs it. */
  readonly call: RegExp;
  /** Its ids in `.pre-commit-config.yaml`. */
  readonly hooks?: readonly string[];
  /** The options that are settings. They are taken over from the repository's own command. */
  readonly options?: Options;
  /** A comment that switches it off for a whole file. */
  readonly offSwitch?: RegExp;
  /** Further arguments that depend on the project. It is run once with each. */
  readonly variants?: (project: Project, folder: string) => Promise<string[]>;
}

/** A linter or a type checker. */
export interface Linter extends Common {
  readonly kind: 'linter';
  /** It must fix nothing, whatever the settings say. */
  readonly command: string;
  /** What it is pointed at: the changed files, their folders, or the project as it is set up. */
  readonly takes: 'files' | 'folders' | 'nothing';
  /** Matches settings that list the files to check. Naming files would override that list. */
  readonly ownList?: RegExp;
  /** It sees other packages through their build output, which a patch leaves stale. */
  readonly readsBuildOutput?: boolean;
  /** The exit codes of a run that went through. */
  readonly exitCodes: readonly number[];
  readonly read: Reader;
}

export interface Formatter extends Common {
  readonly kind: 'formatter';
  /** Reads a file from standard input, and prints it formatted. The path is already quoted. */
  readonly command: (path: string) => string;
}

export type Tool = Linter | Formatter;
