import type { Mention } from '../../code/mentions';
import type { SourceFile } from '../../code/source-file';
import type { FailingTest } from '../../testing/locate-test';
import type { TestResult } from '../../testing/test-run';
import type { Focus } from './context';

/** All that is known of where the change belongs, before any searching. */
export interface Clues {
  readonly task: string;
  readonly targets: readonly TestResult[];
  readonly tests: readonly FailingTest[];
  /** One list a failure, innermost frame first. */
  readonly traces: readonly (readonly Mention[])[];
  /** Places that the task names. */
  readonly mentions: readonly Mention[];
  /** Files that the user named. */
  readonly named: readonly string[];
  readonly focus?: Focus;
}

/** A reason to look at a file. */
export interface Lead {
  readonly path: string;
  /** From 0 to 1: how directly the clues point at it. */
  readonly nearness: number;
  readonly reason: string;
}

/** A file that was read, with the best lead to it. */
export interface Explored extends Lead {
  readonly file: SourceFile;
  readonly imports: readonly string[];
}
