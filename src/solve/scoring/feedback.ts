/** What the tests said, in the words that a model is told. `room` is in characters. */
import { endOf, listSome } from '../../base/text/text';
import { paragraphs } from '../../code/fence';
import { UNFINISHED } from '../../testing/comparison';
import { describeFailures } from '../../testing/failures';
import type { TestResult, TestRun, Withheld } from '../../testing/test-run';
import type { Judgement } from './judge';
import type { Rubric } from './reward';
import type { Testbed } from './testbed';

/** With less, a failure's own message needs all of it. */
const ROOM_FOR_NAMES = 1000;

/** Empty when nothing went wrong. */
export function describeJudgement(
  { outcome, run, failures, unseen }: Judgement,
  options: { readonly testbed: Testbed; readonly rubric: Rubric; readonly room: number },
): string {
  const { testbed, rubric, room } = options;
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
    outcome.specialCase !== undefined &&
      `This line special-cases the tests. Solve the general problem instead:\n${outcome.specialCase}`,
    unseen && 'These tests do not load the files that you changed.',
  );
}

export function describeEnd(
  { end, output }: TestRun,
  { failures, room }: { readonly failures: readonly TestResult[]; readonly room: number },
): string {
  if (end === 'timeout') return 'The tests did not finish in time. Look for an endless loop.';
  if (end === 'complete' || failures.length > 0) return '';
  return `The test run ended early:\n${endOf(output, Math.floor(room * 0.6))}`;
}

export function describeWithheld(withheld: readonly Withheld[]): string {
  if (withheld.length === 0) return '';
  const discarded = withheld.map(({ path, reason }) => `${path} (${reason})`);
  return `Your changes to these files were discarded: ${listSome(discarded, 6)}.`;
}
