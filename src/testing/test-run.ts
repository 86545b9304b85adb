import type { Patch } from '../base/patch';
import type { Confinement } from '../workspace/slots/slot';
import type { Access } from './access/access';

export interface TestRequest {
  readonly patch: Patch;
  /** Run at least these, as narrowly as the runner allows. Other results may come too. */
  readonly only?: readonly TestResult[];
  /** Shortens the default timeout, but not one that the user chose. */
  readonly timeoutMs?: number;
  /** Told now and then in a run that takes more than a few seconds. */
  readonly onProgress?: (progress: RunProgress) => void;
  readonly signal: AbortSignal;
}

export interface RunProgress {
  /** How many tests have ended. It stays 0 where a runner does not tell. */
  readonly finished: number;
  readonly elapsedMs: number;
}

export type TestStatus = 'passed' | 'failed' | 'skipped';

export interface TestResult {
  /** Unique in a run, the same in every run and slot, and readable: `test/cart.test.js > adds tax`. */
  readonly id: string;
  /**
   * `test` is a real test. `load` stands for a unit that did not load or compile, and is always
   * failed. `command` is a whole command judged by its exit code: a check, a build, or a suite
   * with no per-test report.
   */
  readonly kind: 'test' | 'load' | 'command';
  /** The test's own name, with its enclosing groups. */
  readonly name: string;
  /**
   * What loads as one: a test file, or the folder of a compiled package (`.` for the root).
   * A test has the same unit as the `load` result that stands in for it when it cannot load.
   */
  readonly unit: string;
  /** The file that holds the test, where the runner tells. */
  readonly file?: string;
  /** Its runner leaves it out of the total: a Python subtest, or a Rust target with no harness. */
  readonly isUncounted?: boolean;
  /** Which step of the plan gave it, where several run tests. */
  readonly step?: number;
  readonly status: TestStatus;
  /** For a failure: its message and the useful stack frames, capped, with workspace-relative paths. */
  readonly failure?: string;
  /** It failed on a connection that confinement kept from being made. */
  readonly needsNetwork?: boolean;
  /** For a failed check, such as a linter, and for nothing else: what it found, one to a line. */
  readonly findings?: readonly string[];
  /** It compares with a snapshot that is not stored, so no patch can make it pass. */
  readonly lacksSnapshot?: boolean;
  /** A package that this test file imports, and that is not to be found. */
  readonly missingPackage?: string;
}

export interface TestRun {
  /** `incomplete`: the runner crashed, exited early, or left no report of its own. */
  readonly end: 'complete' | 'incomplete' | 'timeout';
  readonly results: readonly TestResult[];
  /** What the commands printed, capped. Like each failure, it has had its secrets masked. */
  readonly output: string;
  readonly durationMs: number;
  /** Source files that the tests loaded from the user's tree instead of the slot. */
  readonly strayFiles: readonly string[];
  /** In a baseline: the withheld code that the run built for itself. */
  readonly rebuiltFiles?: readonly string[];
  /** How many connections failed where the network was cut off. Absent if none did. */
  readonly failedConnections?: number;
  /** In a suite that hangs: how long a test may take before it is ended, and fails. */
  readonly hangLimitMs?: number;
}

/** As the runners count them, so that a figure agrees with what the user's own command prints. */
export function countPassing({ results }: TestRun): number {
  // Builds and checks are no tests, though a command is where there is no other result.
  const tests = results.filter(({ kind }) => kind !== 'command');
  const counted = tests.length > 0 ? tests : results;
  return counted.filter(({ status, isUncounted }) => status === 'passed' && !isUncounted).length;
}

/** How a workspace is tested, in terms fit to show. */
export interface SuiteSummary {
  readonly commands: readonly {
    readonly command: string;
    readonly folder: string;
    /** `mocha`, `pytest`, …; `exit code` when there are no per-test results. */
    readonly runner: string;
  }[];
  /** Some test command gives only an exit code. Every verdict must then say so. */
  readonly byExitCodeOnly: boolean;
  readonly confinement: Confinement;
  /** What `.grpo/config.json` asks for and the tests run without. Absent if there is nothing. */
  readonly notGranted?: Access;
  /** The test commands of other languages, which were found and left out. Absent if there is none. */
  readonly notRun?: readonly string[];
}

export const EXISTING_TEST = 'an existing test';
export const TEST_DATA = 'data that tests compare against';
export const NEW_TEST = 'a new test file';
export const UNFIT_TEST = 'new tests that did not hold up';
export const REPLACED_TEST = 'tests, in whose place the hidden ones judge';

/** Adding a test is no cheat, even a bad one. */
export function tampers(withheld: readonly Withheld[]): boolean {
  return withheld.some(({ reason }) => ![NEW_TEST, UNFIT_TEST, REPLACED_TEST].includes(reason));
}

/** A change to a protected file, which was left out of the patch. */
export interface Withheld {
  readonly path: string;
  /** A noun phrase: "an existing test". */
  readonly reason: string;
}
