/** The tests that a candidate adds. They earn no reward, and stay in its patch only if they hold up. */
import { firstOfEach } from '../../base/collections';
import { carriedTo, changesAnything, layered, type FileChange, type Patch } from '../../base/patch';
import { listSome } from '../../base/text/text';
import { paragraphs } from '../../code/fence';
import { brokenIn, isInFile, statusesIn } from '../../testing/comparison';
import { describeFailures } from '../../testing/failures';
import type { TestResult, TestRun } from '../../testing/test-run';
import { describeEnd } from './feedback';
import type { Judge, Judgement, JudgeOptions } from './judge';
import type { Testbed } from './testbed';

export interface NewTests {
  readonly files: Patch;
  /** The ids of the tests that were not there before. All pass with their author's patch. */
  readonly added: readonly string[];
  /** Those that fail without it, with the old tests that its added assertions make fail. */
  readonly red: readonly TestResult[];
}

/** A patch, and the tests that came with it. */
export interface Authored {
  readonly patch: Patch;
  readonly tests: Patch;
}

export type Tried =
  | { readonly kind: 'fit'; readonly newTests: NewTests }
  | {
      readonly kind: 'unfit';
      /** The ids of the tests that show it. */
      readonly ids: readonly string[];
      readonly title: string;
      readonly text: string;
    };

export async function tryNewTests(
  work: Authored,
  options: Pick<JudgeOptions, 'onProgress'> & {
    readonly testbed: Testbed;
    readonly judge: Judge;
    /** Of the patch without the tests. */
    readonly alone: Pick<Judgement, 'outcome' | 'run'>;
    readonly room: number;
    readonly signal: AbortSignal;
  },
): Promise<Tried> {
  const { testbed, judge, alone, room, signal, onProgress } = options;
  const { run, outcome } = await judge.judge(layered(work.patch, work.tests), signal, {
    onProgress,
  });

  const lost = [
    ...new Set([
      ...outcome.broken,
      ...alone.outcome.fixed.filter((id) => !outcome.fixed.includes(id)),
      ...(outcome.narrowed ? [] : changedBy(run, alone.run)),
    ]),
  ].filter((id) => !judge.rubric.flaky.has(id));
  if (lost.length > 0) {
    const failing = run.results.filter(
      ({ id, status }) => status === 'failed' && lost.includes(id),
    );
    const text = paragraphs(
      failing.length > 0
        ? `With your new tests in place, these fail:\n\n${describeFailures(failing, room)}`
        : `Your new tests keep these from running as they did: ${listSome(lost)}`,
      describeEnd(run, { failures: failing, room }),
    );
    return {
      kind: 'unfit',
      ids: lost,
      title: `its own tests do not pass: ${listSome(lost)}`,
      text,
    };
  }

  const known = statusesIn(alone.run);
  const passing = run.results.filter(({ kind, status }) => kind === 'test' && status === 'passed');
  const added = passing.filter(({ id }) => !known.has(id));
  const touched = touchedBy(work.tests, { passing, added });
  const without = work.patch.length > 0 ? testsOnto([], work) : undefined;
  // A new file can reach the targets in another, where the runner loads both.
  const fixed = testbed.targets.filter(
    ({ id, kind }) => kind === 'test' && alone.outcome.fixed.includes(id),
  );
  const only = touched && firstOfEach([...touched, ...fixed], ({ id }) => id);
  const before = without && (await testbed.suite.run({ patch: without, only, signal }));
  const statuses = before ? statusesIn(before) : new Map<string, string>();

  const eased = alone.outcome.fixed.filter((id) => statuses.get(id) === 'passed');
  if (eased.length > 0) {
    const text = `Your additions to the tests make these pass even without your change: ${listSome(eased)}`;
    return { kind: 'unfit', ids: eased, title: `its additions weaken ${listSome(eased)}`, text };
  }

  const red = before ? redIn(before, { touched: touched ?? passing, added, testbed }) : [];
  return { kind: 'fit', newTests: { files: work.tests, added: added.map(({ id }) => id), red } };
}

/** The tests that go otherwise than with the patch alone. One that failed must still run, and fail. */
function changedBy(withTests: TestRun, alone: TestRun): string[] {
  const statuses = statusesIn(withTests);
  const silenced = alone.results.filter(
    ({ id, kind, status }) => kind === 'test' && status === 'failed' && statuses.get(id) !== status,
  );
  return [...brokenIn(withTests, alone.results), ...silenced.map(({ id }) => id)];
}

/** Another patch with a candidate's tests in it; `undefined` where inline tests do not fit its code. */
export function testsOnto(other: Patch, { patch, tests }: Authored): Patch | undefined {
  const moved: FileChange[] = [];
  for (const change of tests) {
    const versionIn = (changes: Patch): Uint8Array | null =>
      (changes.find(({ path }) => path === change.path) ?? { after: change.before }).after;
    const after = carriedTo(versionIn(other), { before: versionIn(patch), after: change.after });
    if (after === undefined) return undefined;
    moved.push({ ...change, after });
  }
  return layered(other, moved).filter(changesAnything);
}

/** The tests that the files may bear on; `undefined` for all, as when one is a table that any may read. */
function touchedBy(
  files: Patch,
  { passing, added }: Record<'passing' | 'added', readonly TestResult[]>,
): TestResult[] | undefined {
  const edited = files.filter(({ before }) => before);
  if (!edited.every(({ path }) => passing.some((test) => isInFile(test, path)))) return undefined;

  const touched = passing.filter(
    (test) => added.includes(test) || files.some(({ path }) => isInFile(test, path)),
  );
  return touched.length > 0 ? touched : undefined;
}

function redIn(
  before: TestRun,
  options: Record<'touched' | 'added', readonly TestResult[]> & { readonly testbed: Testbed },
): TestResult[] {
  const { touched, added, testbed } = options;
  const statuses = statusesIn(before);
  const baseline = statusesIn(testbed.baseline.run);
  const cannotLoad = before.results.some(
    ({ kind, status }) => kind !== 'test' && status === 'failed',
  );

  return touched.filter((test) => {
    const status = statuses.get(test.id);
    if (added.includes(test)) return status === 'failed' || (status === undefined && cannotLoad);
    return status === 'failed' && baseline.get(test.id) === 'passed';
  });
}
