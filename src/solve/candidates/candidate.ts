import type { Patch } from '../../base/patch';
import { integerBelow, type Random } from '../../base/random';
import { redactSecrets } from '../../base/secrets/secrets';
import { clip, endOf, listSome } from '../../base/text/text';
import { paragraphs } from '../../code/fence';
import type { Assignment } from '../../library/assignment';
import { wordingOf } from '../../library/instructions/built-in';
import { UNFINISHED } from '../../testing/comparison';
import { scoreAttempt, type Attempt } from '../scoring/attempt';
import type { Judgement } from '../scoring/judge';
import { failuresFor } from '../statement';
import type { Author, AuthorInputs } from './author';
import type { PreparedTask } from './prepared-task';
import type { Feedback } from './prompt';
import type { Tracker } from './tracker';

export interface Entry {
  readonly index: number;
  readonly assignment: Assignment;
  readonly tracker: Tracker;
  readonly random: Random;
  readonly openAuthor: (inputs: AuthorInputs) => Author;
  /** Ends a first attempt. */
  readonly signal: AbortSignal;
  /** Ends a repair: it also aborts once the group has a winner. */
  readonly repairSignal: AbortSignal;
  /** Help from outside the conversation, for a candidate that was assigned episodes. */
  readonly advise: (failures: string) => Promise<Advice>;
}

export interface Advice extends Pick<Feedback, 'recalled' | 'sibling'> {
  readonly episodes: readonly string[];
}

export const NO_ADVICE: Advice = { recalled: '', episodes: [] };

/** One candidate: write, test, and repair until it has nothing left to gain. */
export async function playCandidate(prepared: PreparedTask, entry: Entry): Promise<void> {
  const { statement, testbed, judge, config } = prepared;
  const { tracker } = entry;

  let signal = entry.signal;
  let advice = await entry.advise(statement.failures);
  const author = entry.openAuthor(inputsFor(prepared, entry, advice, () => signal));
  tracker.keepTranscript(author.transcript);

  let patch: Patch = [];
  let feedback: Feedback | undefined;

  for (let repairs = 0; ; repairs++) {
    const writing = await author.write(patch, feedback);
    let attempt: Attempt = { ...NO_ATTEMPT, episodes: advice.episodes };

    if (writing.kind === 'patch') {
      const { unlocked } = statement;
      const baseline = testbed.baseline.run.results;
      const allowed = await testbed.suite.protect(writing.patch, { baseline, unlocked });
      patch = allowed.patch;
      attempt = { ...attempt, ...allowed, failures: ONLY_PROTECTED };
      if (patch.length > 0) {
        tracker.enter('testing');
        attempt = { ...attempt, ...account(await judge.judge(patch, signal), prepared) };
      }
    } else {
      attempt = { ...attempt, failures: writing.kind === 'gave-up' ? writing.reason : writing.why };
    }
    tracker.record(attempt);

    if (writing.kind === 'gave-up') return tracker.finish('gave-up', `Gave up: ${writing.reason}`);
    const { verdict, fixed } = scoreAttempt(attempt, judge.rubric);
    const isDone =
      verdict === 'solved' || (verdict === 'unverified' && testbed.targets.length === 0);
    if (isDone || repairs === config.repairs || entry.repairSignal.aborted) {
      return tracker.finish('done');
    }

    signal = entry.repairSignal;
    tracker.beginRepair();
    if (writing.kind === 'patch') {
      advice = await entry.advise(attempt.failures);
      const { failures, withheld } = attempt;
      feedback = { failures, withheld, fixedSome: fixed.length > 0, ...advice };
    }
  }
}

const NO_ATTEMPT: Attempt = { patch: [], withheld: [], failures: '', testOutput: '', episodes: [] };

const ONLY_PROTECTED = 'No change to the code under test is left, so no test was run.';

function inputsFor(
  prepared: PreparedTask,
  entry: Entry,
  advice: Advice,
  signal: () => AbortSignal,
): AuthorInputs {
  const { statement, testbed, model, syntax, config } = prepared;
  const { index, assignment, tracker, random } = entry;

  const ask: AuthorInputs['ask'] = (prompt, { hottest = Infinity } = {}) =>
    tracker.call(({ onOutputTokens, onRetry }) =>
      model.complete(prompt, {
        temperature: Math.min(config.temperature, hottest),
        seed: integerBelow(2 ** 31, random),
        signal: signal(),
        onOutputTokens,
        onRetry,
      }),
    );
  const setting = { hasFailingTest: statement.failures !== '', hasTools: !model.profile.small };
  const guidance = {
    instruction: redactSecrets(
      assignment.instruction ? wordingOf(assignment.instruction, setting) : '',
    ),
    lessons: assignment.lessons.map(({ text }) => redactSecrets(text)),
    recalled: advice.recalled,
  };
  return {
    index,
    tracker,
    signal,
    commands: testbed.suite.summary.commands,
    lookups: config.lookups,
    statement,
    guidance,
    snapshot: testbed.snapshot,
    syntax,
    profile: model.profile,
    ask,
  };
}

/** A judgement in the words that the model is told. */
function account(
  { outcome, run, failures, unseen }: Judgement,
  { model, testbed, judge }: PreparedTask,
): Pick<Attempt, 'outcome' | 'failures' | 'testOutput' | 'unseen' | 'timedOut'> {
  const failed = new Set(run.results.filter((r) => r.status === 'failed').map(({ id }) => id));
  const open = testbed.targets.filter(
    ({ id, kind }) => kind === 'test' && !outcome.fixed.includes(id),
  );
  const absent = [...outcome.broken, ...open.map(({ id }) => id)].filter(
    (id) => id !== UNFINISHED && !failed.has(id) && !judge.rubric.flaky.has(id),
  );
  const regressions = outcome.broken.filter((id) => failed.has(id));
  const tail = endOf(run.output, model.profile.small ? 300 : 2000);

  const text = paragraphs(
    regressions.length > 0 &&
      !model.profile.small &&
      `These did not fail before your edits: ${listSome(regressions)}`,
    failuresFor(model.profile, failures),
    run.end === 'timeout' && 'The tests did not finish in time. Look for an endless loop.',
    run.end === 'incomplete' && failures.length === 0 && `The test run ended early:\n${tail}`,
    failures.length === 0 &&
      absent.length > 0 &&
      `These did not run, or did not pass every time: ${listSome(absent)}`,
    outcome.specialCase !== undefined &&
      `This line special-cases the tests. Solve the general problem instead:\n${outcome.specialCase}`,
    unseen && 'These tests do not load the files that you changed.',
  );
  return {
    outcome,
    failures: text,
    testOutput: clip(run.output, 64_000),
    unseen,
    timedOut: run.end === 'timeout',
  };
}
