/** Keeps a test's id the same in every run, even if its name holds a random value or the time. */
import { groupBy } from '../../base/collections';
import type { TestResult, TestRun } from '../test-run';

/** Runs at least these tests with no patch. */
type RunUnpatched = (only: readonly TestResult[]) => Promise<TestRun>;

export type SteadyIds = (
  run: TestRun,
  context: { baseline: readonly TestResult[]; runUnpatched: RunUnpatched },
) => Promise<TestRun>;

/**
 * A patch can change names too, as by swapping a failing case for another in a list that the tests
 * read. So a test gets its baseline id back only once its name is seen to change without a patch.
 */
export function createSteadyIds(): SteadyIds {
  const changing = new Set<string>();

  return async (run, { baseline, runUnpatched }) => {
    const earlier = renamedIn(run, baseline);
    const unproven = [...earlier.values()].filter(({ id }) => !changing.has(id));
    if (unproven.length > 0) {
      const again = await runUnpatched(unproven);
      for (const { id } of renamedIn(again, baseline).values()) changing.add(id);
    }

    const results = run.results.map((result) => {
      const id = earlier.get(result)?.id;
      return id !== undefined && changing.has(id) ? { ...result, id } : result;
    });
    return { ...run, results };
  };
}

/** Pairs results that the baseline lacks with the baseline's tests that they have replaced. */
function renamedIn(run: TestRun, baseline: readonly TestResult[]): Map<TestResult, TestResult> {
  const onlyIn = (results: readonly TestResult[], others: readonly TestResult[]): TestResult[] => {
    const ids = new Set(others.map(({ id }) => id));
    return results.filter(({ id, kind }) => kind === 'test' && !ids.has(id));
  };
  const missing = groupBy(onlyIn(baseline, run.results), ({ unit }) => unit);
  const pairs = new Map<TestResult, TestResult>();

  for (const result of onlyIn(run.results, baseline)) {
    const left = missing.get(result.unit) ?? [];
    const likeness = left.map(({ name }) => wordsInCommon(name, result.name));
    // Of equally like names, the first: the cases of one test keep their order.
    const [closest] = left.splice(likeness.indexOf(Math.max(...likeness)), 1);
    if (closest) pairs.set(result, closest);
  }
  return pairs;
}

/** A word with a digit in it is left out, since two random values may share one by chance. */
function wordsInCommon(a: string, b: string): number {
  const wordsOf = (name: string): string[] =>
    name.split(/[^\p{L}\d]+/u).filter((w) => !/\d/.test(w));
  const [first, second] = [wordsOf(a), wordsOf(b)];
  const shared = first.filter((word) => second.includes(word)).length;
  return shared / Math.max(first.length, second.length, 1);
}
