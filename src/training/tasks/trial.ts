import { statusesIn } from '../../testing/comparison';
import type { TestResult, TestRun } from '../../testing/test-run';

/** Why an idea makes no task, worded to follow a number. */
export const REJECTIONS = {
  unnoticed: 'failed no test',
  unloadable: 'did not compile or load',
  'wipe-out': 'failed nearly every test',
  endless: 'ran out of time',
  unsteady: 'did not fail and pass steadily',
  copied: 'left a copy of the answer',
  unjudgeable: 'had an answer that the judge would refuse',
  misfit: 'did not fit the tree',
  outdated: "did not pass with today's dependencies",
  repeated: 'made the same change as a later commit',
  unfair: 'had tests that need more than the request says',
  vague: 'had a message that makes no request',
  telling: 'got a request that gives the answer away',
} as const;
export type Rejection = keyof typeof REJECTIONS;

/** How a task's broken tree differs from the sound one under test. */
export interface Damage {
  readonly failures: readonly TestResult[];
  /** Tests that no longer ran, as after a panic. */
  readonly missing: readonly string[];
}

/** What the tests said of a task on one tree. */
export type Trial = { readonly tree: string } & (
  | (Damage & { /** Every test was run, and not only the likely ones. */ readonly whole: boolean })
  | { readonly rejection: Rejection }
);

/** In a smaller suite, one function may well be behind every test. */
const FEWEST_FOR_WIPE_OUT = 10;

/** Reads a run of `asked`, which are tests that pass in the sound tree. */
export function damageIn(
  run: TestRun,
  options: {
    readonly asked: readonly TestResult[];
    readonly sound: readonly TestResult[];
    /** A real task may well start from a test file that cannot load. */
    readonly allowsUnloaded: boolean;
  },
): Damage | Rejection {
  const { asked, sound, allowsUnloaded } = options;
  if (run.end === 'timeout') return 'endless';

  const known = new Set(sound.filter(({ status }) => status === 'failed').map(({ id }) => id));
  const passed = new Set(asked.map(({ id }) => id));
  const fresh = run.results.filter(({ id, status }) => status === 'failed' && !known.has(id));
  const unloaded = fresh.filter(({ kind }) => kind === 'load');
  const failed = fresh.filter(({ id }) => passed.has(id));
  const hasCrashed = run.end !== 'complete' || fresh.some(({ kind }) => kind === 'command');
  if (hasCrashed || (unloaded.length > 0 && !allowsUnloaded)) return 'unloadable';
  if (failed.length + unloaded.length === 0) return 'unnoticed';

  const passing = sound.filter(({ kind, status }) => kind === 'test' && status === 'passed').length;
  if (passing >= FEWEST_FOR_WIPE_OUT && failed.length > 0.9 * passing) return 'wipe-out';

  const reported = statusesIn(run);
  const missing = asked.filter(({ id }) => !reported.has(id)).map(({ id }) => id);
  return { failures: [...unloaded, ...failed], missing };
}

/** The results of the broken tree. A linter keeps its sound result, so a solution has to satisfy it. */
export function damagedResults(sound: readonly TestResult[], damage: Damage): TestResult[] {
  const changed = new Set([...damage.missing, ...damage.failures.map(({ id }) => id)]);
  const others = sound.filter(({ id }) => !changed.has(id));
  // A failure in the sound tree may quote the answer in its stack trace.
  return [...damage.failures, ...others.map((result) => ({ ...result, failure: undefined }))];
}
