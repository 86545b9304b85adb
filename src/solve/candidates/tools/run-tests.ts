import * as z from 'zod';
import { layered, type Patch } from '../../../base/patch';
import { count, listSome } from '../../../base/text/text';
import { Refusal } from '../../../code/edits/edit';
import { paragraphs } from '../../../code/fence';
import { describeFailures } from '../../../testing/failures';
import type { TestResult, TestRun } from '../../../testing/test-run';
import { describeEnd, describeJudgement, describeWithheld } from '../../scoring/feedback';
import { createJudge } from '../../scoring/judge';
import { testsNamed } from '../../scoring/target-matching';
import { setAsideIn } from '../../scoring/testbed';
import type { Tool, ToolContext } from './tool';

const input = z.object({
  tests: z
    .array(z.string().min(1))
    .optional()
    .describe('Test files, or parts of test names. Leave it out to run the whole suite.'),
});

interface Report {
  readonly run: TestRun;
  readonly results: readonly TestResult[];
  readonly problems: string;
}

export const runTests: Tool<z.infer<typeof input>> = {
  name: 'run_tests',
  description:
    "Runs the repository's tests on your patch, as they will judge it, and reports what fails.",
  input,
  state: 'testing',
  subject: ({ tests = [] }) => tests.join(', ') || 'all',

  async use({ tests = [] }, given) {
    const context = await withoutHiddenTests(given, tests);
    const { testbed, unlocked } = context;
    const baseline = testbed.baseline.run.results;
    const allowed = await testbed.suite.protect(context.patch, { baseline, unlocked });
    const { withheld } = allowed;
    const patch = layered(allowed.patch, allowed.tests);
    const { run, results, problems } = await (tests.length > 0
      ? runSome(tests, { patch, added: allowed.tests }, context)
      : runAll(patch, context));

    const aside = new Set(setAsideIn(testbed).map(({ id }) => id));
    const failed = results.filter(({ status }) => status === 'failed').map(({ id }) => id);
    const excused = failed.filter((id) => aside.has(id));
    const passed = results.filter(({ status }) => status === 'passed').length;
    const result = `${passed} passed, ${failed.length} failed`;
    const text = paragraphs(
      `${result}.`,
      excused.length > 0 &&
        `${count(excused.length, 'failure')} that you need not mend: ${listSome(excused)}`,
      problems,
      describeWithheld(withheld),
    );
    return { text, result, failed: problems !== '' || run.end !== 'complete' };
  },
};

/** Even the number of hidden tests that pass would let a candidate find them out by trial. */
async function withoutHiddenTests(
  context: ToolContext,
  names: readonly string[],
): Promise<ToolContext> {
  const testbed = await context.testbed.replay?.visibleTests(names);
  return testbed ? { ...context, testbed, judge: createJudge(testbed) } : context;
}

/** The judge remembers a patch, so a candidate that ends on a whole run is scored at once. */
async function runAll(patch: Patch, context: ToolContext): Promise<Report> {
  const { testbed, judge, room, signal, onProgress } = context;
  const judgement = await judge.judge(patch, signal, { mayDefer: true, onProgress });
  const { run, outcome } = judgement;
  const problems = paragraphs(
    describeJudgement(judgement, { testbed, rubric: judge.rubric, room: room / 2 }),
    outcome.narrowed &&
      `The other tests run once ${outcome.fixed.length === 0 && testbed.targets.length > 0 ? 'a target passes' : 'these pass'}.`,
  );
  return { run, results: run.results, problems };
}

/** A new test has no result to be found by, so it is looked for among those of the files that gained any. */
async function runSome(
  names: readonly string[],
  { patch, added }: Record<'patch' | 'added', Patch>,
  { testbed, room, signal }: ToolContext,
): Promise<Report> {
  const known = testbed.baseline.run.results;
  const named = names.map((name) => ({ name, tests: testsNamed(name, known) }));
  const unknown = named.find(({ tests }) => tests.length === 0);
  if (unknown && added.length === 0) throw noSuchTest(unknown.name);

  const only = [
    ...named.flatMap(({ tests }) => tests),
    ...added.map(({ path }) => wholeUnitOf(path, known)),
  ];
  const isNarrow = only.every((test) => test !== undefined);
  const run = await testbed.suite.run({ patch, only: isNarrow ? only : undefined, signal });

  const wanted = new Set(names.flatMap((name) => testsNamed(name, run.results)));
  const results = run.results.filter(
    (result) => wanted.has(result) || (result.kind !== 'test' && result.status === 'failed'),
  );
  if (results.length === 0 && unknown && run.end === 'complete') throw noSuchTest(unknown.name);

  const failures = results.filter(({ status }) => status === 'failed');
  const problems = paragraphs(
    describeFailures(failures, room / 2),
    describeEnd(run, { failures, room: room / 2 }),
  );
  return { run, results, problems };
}

function noSuchTest(name: string): Refusal {
  return new Refusal(`No test or test file has "${name}" in its name.`);
}

/** What stands for every test of a file that the baseline ran. */
function wholeUnitOf(path: string, known: readonly TestResult[]): TestResult | undefined {
  const neighbour = known.find(({ file, unit }) => file === path || unit === path);
  return neighbour && { ...neighbour, kind: 'load' };
}
