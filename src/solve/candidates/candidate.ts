import type { Patch } from '../../base/patch';
import { integerBelow, type Random } from '../../base/random';
import { redactSecrets } from '../../base/secrets/secrets';
import { paragraphs } from '../../code/fence';
import type { Assignment } from '../../library/assignment';
import { wordingOf } from '../../library/instructions/built-in';
import { assess } from '../scoring/assess';
import { bestAttempt, NO_ATTEMPT, passes, type Attempt } from '../scoring/attempt';
import { roomForFailures } from '../statement';
import type { Author, AuthorInputs, Writing } from './author';
import type { PreparedTask } from './prepared-task';
import type { Feedback } from './prompt';
import { questionIn } from './reply';
import type { Tracker } from './tracker';

export interface Entry {
  readonly index: number;
  readonly assignment: Assignment;
  readonly tracker: Tracker;
  readonly random: Random;
  readonly openAuthor: (inputs: AuthorInputs) => Author;
  /** Ends a first attempt, and the work on a patch that passes. */
  readonly signal: AbortSignal;
  /** Ends the repair of one that does not: it also aborts once the group has a winner. */
  readonly repairSignal: AbortSignal;
  /** Help from outside the conversation, for a candidate that was assigned episodes. */
  readonly advise: (failures: string) => Promise<Advice>;
  readonly mayDefer?: boolean;
}

export interface Advice extends Pick<Feedback, 'recalled' | 'sibling'> {
  readonly episodes: readonly string[];
}

export const NO_ADVICE: Advice = { recalled: '', episodes: [] };

/** A candidate that stays at hand until its group is over. */
export interface Player {
  /** Writes, tests and repairs until it has nothing left to gain. */
  play(): Promise<void>;
  /** Goes on, if its rivals' tests have found something and it has a repair left. */
  reconsider(): Promise<void>;
  /** Runs the whole suite on its best attempt, which was deferred. */
  confirm(): Promise<void>;
  close(): Promise<void>;
}

export function openCandidate(prepared: PreparedTask, entry: Entry): Player {
  const { statement, authoring, config } = prepared;
  const { tracker } = entry;
  const shown: string[] = [];
  let author: Author | undefined;
  let signal = entry.signal;
  let repairsLeft = config.repairs;

  async function advise(failures: string): Promise<Advice> {
    const advice = await entry.advise(failures);
    shown.push(...advice.episodes);
    return advice;
  }

  async function work(writer: Author, first: Turn): Promise<void> {
    for (let turn: Turn | undefined = first; turn;) {
      const writing = await writer.write(turn.base, turn.feedback);
      if (writing.kind !== 'patch' && passingAttempt()) {
        // It was free to let its patch stand.
        tracker.remark(wordsOf(writing));
        return tracker.finish('done');
      }

      const tested = await attemptFrom(writing, prepared, { ...entry, signal });
      tracker.record({ ...tested, episodes: shown.splice(0) });
      if (writing.kind === 'asked') return tracker.finish('asked');
      if (writing.kind === 'gave-up')
        return tracker.finish('gave-up', `Gave up: ${writing.reason}`);
      if (writing.cutShortBy) throw writing.cutShortBy;

      if (writing.limit) repairsLeft = 0;
      turn = await nextTurn(writing.kind === 'patch' ? undefined : turn);
      if (!turn) tracker.finish('done', writing.limit);
    }
  }

  function passingAttempt(): Attempt | undefined {
    const best = bestAttempt(tracker.attempts());
    return best && passes(best) ? best : undefined;
  }

  /** `unanswered` is the turn just taken, if it changed nothing. */
  async function nextTurn(unanswered?: Turn): Promise<Turn | undefined> {
    const last = tracker.attempts().at(-1);
    const mayStand = last !== undefined && passes(last);
    const isDone = mayStand && !(authoring.answersObjections && last.objections.length > 0);
    signal = passingAttempt() ? entry.signal : entry.repairSignal;
    if (!last || isDone || repairsLeft === 0 || signal.aborted) return undefined;

    repairsLeft--;
    tracker.beginRepair();
    if (unanswered) return unanswered;

    const { kept, withheld, fixed, objections } = last;
    const failures = mayStand ? paragraphs(...objections.map(({ text }) => text)) : last.failures;
    const advice = mayStand ? NO_ADVICE : await advise(failures);
    const feedback = { failures, withheld, mayStand, fixedSome: fixed.length > 0, ...advice };
    return { base: kept, feedback };
  }

  return {
    async play() {
      const { recalled } = await advise(statement.failures);
      author = entry.openAuthor({
        ...inputsFor(prepared, entry, { recalled, signal: () => signal }),
        recall: async (failures) => (await advise(failures)).recalled,
      });
      tracker.keepTranscript(author.transcript);
      await work(author, { base: prepared.earlierPatch ?? [] });
    },
    async reconsider() {
      const isChallenged = tracker
        .attempts()
        .at(-1)
        ?.objections.some(({ by }) => by === 'rival-tests');
      const turn = isChallenged && tracker.candidate().state === 'done' && (await nextTurn());
      if (author && turn) await work(author, turn);
    },
    async confirm() {
      const { kept, withheld } = bestAttempt(tracker.attempts()) ?? NO_ATTEMPT;
      const { state } = tracker.candidate();
      const whole = await assessFor(kept, prepared, { ...entry, mayDefer: false });
      const { patch, outcome, failures, testOutput, timedOut, newTests, objections } = whole;
      tracker.revise({
        ...{ patch, outcome, failures, testOutput, timedOut, newTests, objections },
        withheld: [...withheld, ...whole.withheld],
      });
      tracker.enter(state);
    },
    close: async () => author?.close?.(),
  };
}

interface Turn {
  readonly base: Patch;
  readonly feedback?: Feedback;
}

function wordsOf(writing: Exclude<Writing, { kind: 'patch' }>): string | undefined {
  if (writing.kind === 'asked') return writing.question;
  return writing.kind === 'nothing' ? writing.summary : undefined;
}

async function attemptFrom(
  writing: Writing,
  prepared: PreparedTask,
  entry: Entry,
): Promise<Attempt> {
  if (writing.kind === 'asked') return { ...NO_ATTEMPT, question: writing.question };
  if (writing.kind === 'gave-up') return { ...NO_ATTEMPT, failures: writing.reason };
  const { summary } = writing;
  if (writing.kind === 'nothing') return { ...NO_ATTEMPT, failures: writing.why };

  const attempt = await assessFor(writing.patch, prepared, entry);
  return { ...attempt, summary, question: questionIn(summary ?? '') };
}

function assessFor(
  patch: Patch,
  { statement: { unlocked }, testbed, judge, model, earlierPatch, fixedEarlier }: PreparedTask,
  { tracker, signal, mayDefer }: Entry,
): Promise<Attempt> {
  return assess(patch, {
    ...{ testbed, judge, unlocked, earlierPatch, fixedEarlier, signal, mayDefer },
    room: roomForFailures(model.profile),
    onTesting: () => tracker.enter('testing'),
    onProgress: (text) => tracker.enter('testing', text),
  });
}

export function inputsFor(
  prepared: PreparedTask,
  entry: Pick<Entry, 'index' | 'assignment' | 'tracker' | 'random'>,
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
