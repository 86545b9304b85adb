/** Test results with all that would show a hidden test taken out. */
import { enclosingIds } from '../../testing/comparison';
import { describeFailures } from '../../testing/failures';
import type { TestResult, TestRun } from '../../testing/test-run';
import { ownName, type Passage } from './hiding';

export interface Mask {
  hides(id: string): boolean;
  result(result: TestResult): TestResult;
  run(run: TestRun): TestRun;
  /** The real test that a masked result stands for. */
  real(result: TestResult): TestResult;
}

export interface Hidden {
  /** With every test that is written in them, failing or not. */
  readonly passages: readonly Passage[];
  /** Their lines of code that stand nowhere else in their files. */
  readonly lines: readonly string[];
}

const HIDDEN_FAILURE = 'This test is hidden. It checks the same behaviour on other cases.';
const LONGEST_OUTPUT = 20_000;

export function maskOf({ passages, lines }: Hidden, all: readonly TestResult[]): Mask {
  const tests = passages.flatMap((passage) => passage.tests);
  const aliases = new Map(tests.map(({ id }, index) => [id, `hidden test ${index + 1}`]));
  const originals = new Map(tests.map((test) => [aliases.get(test.id), test]));
  const shown = all.filter(({ id }) => !aliases.has(id));
  const names = [...new Set(tests.map(ownName))].filter(
    (name) => !shown.some((test) => test.id.includes(name)),
  );

  const pointsIntoPassage = (line: string): boolean =>
    [...line.matchAll(/([\w@./-]+\.\w+)(?::\[?|", line |\()(\d+)/g)].some(([, file = '', at]) =>
      passages.some(
        ({ path, from, to }) => file.endsWith(path) && from <= Number(at) && Number(at) <= to,
      ),
    );
  const reveals = (line: string): boolean =>
    [...names, ...lines].some((secret) => line.includes(secret)) || pointsIntoPassage(line);

  /** A compiler or a whole command goes on about a test for many lines, so all from there goes. */
  function scrubbed({ kind, failure = '' }: TestResult): string {
    const said = failure.split('\n');
    const first = said.findIndex(reveals);
    if (first < 0) return failure;
    const kept = kind === 'test' ? said.filter((line) => !reveals(line)) : said.slice(0, first);
    return [...kept, '[What concerns a hidden test is left out.]'].join('\n');
  }

  /** A patch can bring out a subtest that the sound tree does not have. */
  const aliasOf = ({ id }: TestResult): string | undefined =>
    [id, ...enclosingIds(id)].map((one) => aliases.get(one)).find((alias) => alias !== undefined);

  function result(real: TestResult): TestResult {
    const { kind, status } = real;
    const alias = aliasOf(real);
    if (!alias) {
      const findings = real.findings?.filter((finding) => !reveals(finding));
      return status === 'failed'
        ? { ...real, failure: scrubbed(real), ...(findings && { findings }) }
        : real;
    }
    const failure = status === 'failed' ? HIDDEN_FAILURE : undefined;
    const id = aliases.has(real.id) ? alias : `${alias}, a part`;
    return { id, kind, name: id, unit: 'hidden', status, failure };
  }

  return {
    hides: (id) => aliases.has(id),
    result,
    real: (masked) => originals.get(masked.id) ?? masked,
    run(real) {
      if (tests.length === 0) return real;
      const results = real.results.map(result);
      const failures = results.filter(({ status }) => status === 'failed');
      // What a runner prints cannot be told apart by test, so the output is made anew.
      return { ...real, results, output: describeFailures(failures, LONGEST_OUTPUT) };
    },
  };
}
