/** One run proves little of code whose result can differ from run to run. */
import { changedLines, type Patch } from '../../base/patch';

const CHANCE = [
  /\b(?:[Rr]andom\w*|rand|shuffle|uuid\w*|urandom)\b/,
  /\b(?:Date\.now|new Date\(\)|hrtime|performance\.now|time\.(?:time|Now|monotonic)|datetime\.(?:utc)?now|Instant(?:::|\.)now|SystemTime|currentTimeMillis|nanoTime)/,
  /\b(?:setTimeout|setImmediate|Promise\.(?:race|any)|as_completed|create_task|[Ss]leep|Thread\w*|threading|spawn|go func|parallelStream)\b/,
];

const MOST_RUNS = 8;
const MOST_MS = 120_000;

/**
 * How many more times the suite should pass with a patch that brings in randomness, the clock or
 * concurrency. Eight runs catch a failure of one run in three 96 times in 100.
 */
export function confirmationsFor(patch: Patch, runMs: number): number {
  const added = patch.flatMap((change) => changedLines(change).added);
  if (!added.some((line) => CHANCE.some((pattern) => pattern.test(line)))) return 0;
  return Math.min(MOST_RUNS - 1, Math.ceil(MOST_MS / runMs));
}
