import * as z from 'zod';
import type { Patch } from '../../../base/patch';
import { count, listSome } from '../../../base/text/text';
import { Refusal } from '../../../code/edits/edit';
import { paragraphs } from '../../../code/fence';
import { describeFailures } from '../../../testing/failures';
import type { TestResult, TestRun } from '../../../testing/test-run';
import { describeEnd, describeJudgement, describeWithheld } from '../../scoring/feedback';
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

  async use({ tests = [] }, context) {
    const { testbed, unlocked } = context;
    const baseline = testbed.baseline.run.results;
    const { patch, withheld } = await testbed.suite.protect(context.patch, { baseline, unlocked });
    const { run, results, problems } = await (tests.length > 0
      ? runSome(tests, patch, context)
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

/** The judge remembers a patch, so a candidate that ends on a whole run is scored at once. */
async function runAll(patch: Patch, context: ToolContext): Promise<Report> {
  const { testbed, judge, room, signal } = context;
  const judgement = await judge.judge(patch, signal);
  const { run, outcome } = judgement;
  const problems = paragraphs(
    describeJudgement(judgement, { testbed, rubric: judge.rubric, room: room / 2 }),
    outcome.narrowed && 'The other tests run once a target passes.',
  );
  return { run, results: run.results, problems };
}

async function runSome(
  names: readonly string[],
  patch: Patch,
  { testbed, room, signal }: ToolContext,
): Promise<Report> {
  const only = names.flatMap((name) => {
    const tests = testsNamed(name, testbed.baseline.run.results);
    if (tests.length > 0) return tests;
    throw new Refusal(`No test or test file has "${name}" in its name.`);
  });
  const run = await testbed.suite.run({ patch, only, signal });

  const wanted = new Set(only.map(({ id }) => id));
  const units = new Set(only.map(({ unit }) => unit));
  const results = run.results.filter(({ id, kind, unit, status }) =>
    kind === 'test' ? wanted.has(id) : wanted.has(id) || (status === 'failed' && units.has(unit)),
  );
  const failures = results.filter(({ status }) => status === 'failed');
  const problems = paragraphs(
    describeFailures(failures, room / 2),
    describeEnd(run, { failures, room: room / 2 }),
  );
  return { run, results, problems };
}
