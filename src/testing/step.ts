import type { Word } from './shell';

/** One command that a run executes. A plan is a list of them, in order. */
export interface Step {
  /** A failed `build` stops the tests of its folder. A `check` stops nothing. */
  readonly role: 'build' | 'check' | 'test';
  /** The command that the user knows, such as `npm test`, of which this step is a part. */
  readonly command: string;
  readonly line: string;
  readonly folder: string;
  /** Earlier commands that changed the shell itself, such as `export TZ=UTC && `. */
  readonly preamble: string;
  /** What a package manager would have set for the script. */
  readonly env: Readonly<Record<string, string>>;
  /** The names of the package scripts that led here. */
  readonly scripts: readonly string[];
  /** The name of the runner that reads its results. */
  readonly runner: string;
  /** Present when the line starts the runner itself, so that its arguments can be changed. */
  readonly call?: Call;
  /** The line, and every package script and recipe that it leads to. */
  readonly commandLines: string;
  /** Those, and the text of the shell scripts that they run. */
  readonly source: string;
  /** A glob, relative to `folder`, for the reports that the command writes. */
  readonly report?: string;
}

export interface Call {
  /** Everything up to the runner's arguments: `cross-env TZ=UTC c8 mocha`. */
  readonly program: string;
  readonly args: readonly Word[];
}
