/** What the tests said, in the words that a model is told. `room` is in characters. */
import { endOf, listSome } from '../../base/text/text';
import { paragraphs } from '../../code/fence';
import { UNFINISHED } from '../../testing/comparison';
import { describeFailures } from '../../testing/failures';
import type { TestResult, TestRun, Withheld } from '../../testing/test-run';
import type { Judgement } from './judge';
import { scoreOf, type Rubric } from './reward';
import type { Testbed } from './testbed';

/** With less, a failure's own message needs all of it. */
const ROOM_FOR_NAMES = 1000;

const ENDLESS = 'The tests did not finish in time. Look for an endless loop.';

/** Empty when nothing went wrong. */
export function describeJudgement(
  { outcome, run, failures, unseen }: Judgement,
  options: { readonly testbed: Testbed; readonly rubric: Rubric; readonly room: number },
): string {
  const { testbed, rubric, room } = options;
  if (testbed.replay) return describeHidden({ outcome, run }, rubric);

  const failed = new Set(run.results.filter((r) => r.status === 'failed').map(({ id }) => id));
  const open = testbed.targets.filter(
    ({ id, kind }) => kind === 'test' && !outcome.fixed.includes(id),
  );
  const absent = [...outcome.broken, ...open.map(({ id }) => id)].filter(
    (id) => id !== UNFINISHED && !failed.has(id) && !rubric.flaky.has(id),
  );
  const regressions = outcome.broken.filter((id) => failed.has(id));

  return paragraphs(
    regressions.length > 0 &&
      room >= ROOM_FOR_NAMES &&
      `These did not fail before your edits: ${listSome(regressions)}`,
    describeFailures(failures, room),
    describeEnd(run, { failures, room }),
    failures.length === 0 &&
      absent.length > 0 &&
      `These did not run, or did not pass every time: ${listSome(absent)}`,
    outcome.specialCase !== undefined && describeSpecialCase(outcome.specialCase),
    unseen && 'These tests do not load the files that you changed.',
  );
}

function describeHidden(
  { outcome, run }: Pick<Judgement, 'outcome' | 'run'>,
  rubric: Rubric,
): string {
  const { verdict, broken } = scoreOf(outcome, rubric);
  if (verdict === 'solved') return '';
  if (outcome.specialCase !== undefined) return describeSpecialCase(outcome.specialCase);
  if (run.end === 'timeout') return ENDLESS;
  return broken.length > 0
    ? 'Hidden tests that should go on passing fail with your change. Run the existing tests.'
    : 'The hidden tests of this task do not all pass. Check your change against each part of the task.';
}

function describeSpecialCase(line: string): string {
  return `This line special-cases the tests. Solve the general problem instead:\n${line}`;
}

export function describeEnd(
  { end, output }: TestRun,
  { failures, room }: { readonly failures: readonly TestResult[]; readonly room: number },
): string {
  if (end === 'timeout') return ENDLESS;
  if (end === 'complete' || failures.length > 0) return '';
  return `The test run ended early:\n${endOf(output, Math.floor(room * 0.6))}`;
}

export function describeWithheld(withheld: readonly Withheld[]): string {
  if (withheld.length === 0) return '';
  const discarded = withheld.map(({ path, reason }) => `${path} (${reason})`);
  return `Your changes to these files were discarded: ${listSome(discarded, 6)}.`;
}
