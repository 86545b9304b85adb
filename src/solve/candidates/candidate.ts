import type { Patch } from '../../base/patch';
import { integerBelow, type Random } from '../../base/random';
import { redactSecrets } from '../../base/secrets/secrets';
import { clip } from '../../base/text/text';
import type { Assignment } from '../../library/assignment';
import { wordingOf } from '../../library/instructions/built-in';
import { scoreAttempt, type Attempt } from '../scoring/attempt';
import { describeJudgement } from '../scoring/feedback';
import { roomForFailures } from '../statement';
import type { Author, AuthorInputs, Writing } from './author';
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
  const shown: string[] = [];
  async function advise(failures: string): Promise<Advice> {
    const advice = await entry.advise(failures);
    shown.push(...advice.episodes);
    return advice;
  }

  const { recalled } = await advise(statement.failures);
  const author = entry.openAuthor({
    ...inputsFor(prepared, entry, { recalled, signal: () => signal }),
    recall: async (failures) => (await advise(failures)).recalled,
  });
  tracker.keepTranscript(author.transcript);

  let patch: Patch = [];
  let feedback: Feedback | undefined;
  try {
    for (let repairs = 0; ; repairs++) {
      const writing = await author.write(patch, feedback);
      const tested = await attemptFrom(writing, prepared, { tracker, signal });
      const attempt = { ...tested, episodes: shown.splice(0) };
      tracker.record(attempt);

      if (writing.kind === 'gave-up')
        return tracker.finish('gave-up', `Gave up: ${writing.reason}`);
      if (writing.cutShortBy) throw writing.cutShortBy;
      const { verdict, fixed } = scoreAttempt(attempt, judge.rubric);
      const isDone =
        verdict === 'solved' || (verdict === 'unverified' && testbed.targets.length === 0);
      const mayRepair = repairs < config.repairs && !writing.limit && !entry.repairSignal.aborted;
      if (isDone || !mayRepair) return tracker.finish('done', writing.limit);

      signal = entry.repairSignal;
      tracker.beginRepair();
      if (writing.kind === 'patch') {
        const { failures, withheld } = attempt;
        patch = attempt.patch;
        feedback = { failures, withheld, fixedSome: fixed.length > 0, ...(await advise(failures)) };
      }
    }
  } finally {
    await author.close?.();
  }
}

async function attemptFrom(
  writing: Writing,
  { statement: { unlocked }, testbed, judge, model }: PreparedTask,
  { tracker, signal }: Pick<Entry, 'tracker' | 'signal'>,
): Promise<Attempt> {
  if (writing.kind === 'gave-up') return { ...NO_ATTEMPT, failures: writing.reason };
  if (writing.kind === 'nothing') return { ...NO_ATTEMPT, failures: writing.why };

  const baseline = testbed.baseline.run.results;
  const allowed = await testbed.suite.protect(writing.patch, { baseline, unlocked });
  const attempt = { ...NO_ATTEMPT, ...allowed, summary: writing.summary };
  if (allowed.patch.length === 0) return { ...attempt, failures: ONLY_PROTECTED };

  tracker.enter('testing');
  const judgement = await judge.judge(allowed.patch, signal);
  const { outcome, run, unseen } = judgement;
  const room = roomForFailures(model.profile);
  return {
    ...attempt,
    outcome,
    failures: describeJudgement(judgement, { testbed, rubric: judge.rubric, room }),
    testOutput: clip(run.output, 64_000),
    unseen,
    timedOut: run.end === 'timeout',
  };
}

const NO_ATTEMPT: Attempt = { patch: [], withheld: [], failures: '', testOutput: '', episodes: [] };

const ONLY_PROTECTED = 'No change to the code under test is left, so no test was run.';

function inputsFor(
  prepared: PreparedTask,
  entry: Entry,
  { recalled, signal }: Pick<Advice, 'recalled'> & Pick<AuthorInputs, 'signal'>,
): Omit<AuthorInputs, 'recall'> {
  const { statement, testbed, judge, sandboxes, model, syntax, config } = prepared;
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
    recalled,
  };
  const task = { statement, testbed, judge, sandboxes, syntax, config, profile: model.profile };
  return { ...task, index, tracker, signal, guidance, ask };
}
