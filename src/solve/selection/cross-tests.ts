/** Runs each finalist's new tests on its rivals. */
import { firstOfEach } from '../../base/collections';
import { patchKey, redactedDiff } from '../../base/patch';
import { clip, listSome } from '../../base/text/text';
import { fenced, paragraphs } from '../../code/fence';
import { describeFailures } from '../../testing/failures';
import type { TestResult, TestRun } from '../../testing/test-run';
import type { Objection } from '../scoring/attempt';
import { testsOnto } from '../scoring/new-tests';
import type { Testbed } from '../scoring/testbed';
import { privateNamesOf, turnsOnPrivateName } from './private-names';
import { keyOf, type Finalist } from './select';

/** How a rival did on an author's tests that were red before. */
export interface CrossTest {
  readonly author: number;
  readonly rival: number;
  readonly passesAll: boolean;
  /** Without those that it could not have passed unless it had guessed the author's names. */
  readonly failed: readonly TestResult[];
}

type Result = Pick<CrossTest, 'passesAll' | 'failed'>;

const UNKNOWN: Result = { passesAll: false, failed: [] };

/** The function that it returns may be called again after repairs, and runs no pair twice. */
export function crossTester(options: {
  readonly testbed: Testbed;
  readonly task: string;
  readonly signal: AbortSignal;
}): (finalists: readonly Finalist[]) => Promise<CrossTest[]> {
  const { testbed, task, signal } = options;
  const results = new Map<string, Promise<Result>>();

  async function run({ attempt: author }: Finalist, { attempt: rival }: Finalist): Promise<Result> {
    if (patchKey(author.patch) === patchKey(rival.patch)) return { passesAll: true, failed: [] };
    const { files = [], red = [] } = author.newTests ?? {};
    const authored = { patch: author.patch, tests: files };
    const patch = testsOnto(rival.patch, authored);
    if (!patch) return UNKNOWN;

    const tried = await testbed.suite.run({ patch, only: red, signal });
    const passesAll = red.every(({ id }) =>
      tried.results.some((result) => result.id === id && result.status === 'passed'),
    );
    if (passesAll) return { passesAll, failed: [] };

    const names = await privateNamesOf(authored, { task, snapshot: testbed.snapshot });
    const failed = failuresOf(red, tried).filter(
      ({ failure = '' }) => !turnsOnPrivateName(failure, { names, rival: rival.patch }),
    );
    return { passesAll, failed };
  }

  async function test(author: Finalist, rival: Finalist): Promise<CrossTest> {
    const key = keyOf(author) + patchKey(rival.attempt.patch);
    const result = results.get(key) ?? run(author, rival);
    results.set(key, result);
    return { author: author.index, rival: rival.index, ...(await result) };
  }

  return async (finalists) => {
    const tests = finalists
      .filter(({ attempt }) => attempt.newTests?.red.length)
      .flatMap((author) =>
        finalists.filter((rival) => rival !== author).map((rival) => test(author, rival)),
      );
    // No run may outlive the snapshot.
    await Promise.allSettled(tests);
    return Promise.all(tests);
  };
}

/** A test whose file did not load fails with the reason for that. */
function failuresOf(tests: readonly TestResult[], { results }: TestRun): TestResult[] {
  return tests.flatMap((test) => {
    const own =
      results.find(({ id }) => id === test.id) ??
      results.find(({ kind, unit }) => kind === 'load' && unit === test.unit);
    return own?.status === 'failed' ? { ...test, status: 'failed', failure: own.failure } : [];
  });
}

/** One for each rival whose tests it fails, so that writing many tests wins nothing. */
export function objectionsTo(
  { index }: Finalist,
  options: {
    readonly finalists: readonly Finalist[];
    readonly crossTests: readonly CrossTest[];
    readonly room: number;
  },
): Objection[] {
  const { finalists, crossTests, room } = options;
  return firstOfEach(finalists, keyOf).flatMap((author): Objection[] => {
    const { failed = [] } =
      crossTests.find((test) => test.author === author.index && test.rival === index) ?? {};
    if (failed.length === 0) return [];

    const diff = redactedDiff(author.attempt.newTests?.files ?? []);
    const text = paragraphs(
      'Another solution to this task came with these tests, which are not in your files:',
      fenced(clip(diff, room), 'diff'),
      `They fail with your change:\n\n${describeFailures(failed, room)}`,
    );
    const title = `it fails candidate ${author.index + 1}'s ${listSome(failed.map(({ id }) => id))}`;
    return [{ by: 'rival-tests', title, text }];
  });
}
