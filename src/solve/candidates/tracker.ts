import { diffSize, unifiedDiff } from '../../base/patch';
import { redactSecrets } from '../../base/secrets/secrets';
import { clip, startOf } from '../../base/text/text';
import { paragraphs } from '../../code/fence';
import type { Assignment } from '../../library/assignment';
import type { Message } from '../../models/chat';
import type { CompleteOptions } from '../../models/model';
import { addUsage, NO_USAGE, type Usage } from '../../models/usage';
import type { Action } from '../runs/action';
import type { Candidate, CandidateState, CandidateWork } from '../runs/run';
import { isBusy } from '../runs/run-status';
import { transcriptOf } from '../runs/transcript';
import {
  bestAttempt,
  NO_ATTEMPT,
  scoreAttempt,
  wholePatchOf,
  type Attempt,
  type Objection,
  type ScoredAttempt,
} from '../scoring/attempt';
import { isDeferred, type Rubric } from '../scoring/reward';

/** Follows one candidate, and reports each change in how it stands. */
export interface Tracker {
  readonly assignment: Assignment;
  enter(state: CandidateState, delay?: string): void;
  /** Makes a model call, showing what it waits for, and then its tokens as they stream. */
  call<Result extends { readonly usage: Usage; readonly steps?: number }>(
    complete: (listeners: CallListeners) => Promise<Result>,
  ): Promise<Result>;
  /** Shows a tool call as it begins, and returns what shows how it ended. */
  act(
    call: Pick<Action, 'tool' | 'subject'>,
    state: CandidateState,
  ): (end: Required<Pick<Action, 'result' | 'failed'>>) => void;
  /** Reports the time that has passed, if it is still at work. */
  tick(): void;
  keepTranscript(transcript: readonly Message[]): void;
  sawEpisodes(episodes: Candidate['episodes']): void;
  record(attempt: Attempt): void;
  /** Replaces what is known of its best attempt. */
  revise(attempt: Partial<Attempt>): void;
  /** Replaces the objections of one kind to its best attempt. */
  object(by: Objection['by'], objections: readonly Objection[]): void;
  /** Adds to the summary of its best attempt. */
  remark(words: string | undefined): void;
  beginRepair(): void;
  finish(state: CandidateState, note?: string): void;

  /** Scored by the rubric as it is now. */
  attempts(): ScoredAttempt[];
  candidate(): Candidate;
  work(): CandidateWork;
}

interface CallListeners extends Required<Pick<CompleteOptions, 'onOutputTokens' | 'onRetry'>> {
  /** For an agent, which is at work from its start and streams nothing. */
  readonly onStart: () => void;
  /** For an agent, whose one call is many steps. */
  readonly onStep: () => void;
}

/** A streaming reply is reported in steps of this many tokens. */
const TOKENS_PER_REPORT = 24;
const LONGEST_SUMMARY = 4000;
const LONGEST_SUBJECT = 200;

export function track(options: {
  readonly index: number;
  readonly assignment: Assignment;
  readonly rubric: Rubric;
  readonly now: () => Date;
  readonly onChange: (candidate: Candidate) => void;
  readonly onScored: () => void;
}): Tracker {
  const { index, assignment, rubric, now, onChange, onScored } = options;
  let clockedAt = now().getTime();
  const recorded: Attempt[] = [];
  const attempts = (): ScoredAttempt[] => recorded.map((attempt) => scoreAttempt(attempt, rubric));
  let transcript: readonly Message[] = [];

  let current: Candidate = {
    index,
    state: 'waiting',
    attempt: 1,
    steps: 0,
    actions: [],
    ...figuresOf([]),
    lessons: assignment.lessons.map(({ id }) => id),
    instruction: assignment.instruction?.id ?? null,
    episodes: [],
    control: assignment.control,
    usage: NO_USAGE,
    durationMs: 0,
  };
  let closingNote: string | undefined;

  function update(change: Partial<Candidate>): void {
    // Waiting for its rivals to finish is none of its own time.
    const elapsed = now().getTime() - clockedAt;
    const durationMs = current.durationMs + (isBusy(current) ? elapsed : 0);
    clockedAt += elapsed;
    current = { ...current, ...change, durationMs };
    onChange(current);
  }

  function amendBest(amend: (best: Attempt) => Partial<Attempt>): void {
    const scored = attempts();
    const place = scored.findIndex((attempt) => attempt === bestAttempt(scored));
    const best = recorded[place];
    if (!best) return;
    recorded[place] = { ...best, ...amend(best) };
    const figures = figuresOf(attempts());
    update({ ...figures, note: closingNote ?? figures.note });
  }
  onChange(current);

  return {
    assignment,
    enter: (state, delay) => update({ state, delay }),

    async call(complete) {
      const { usage: before, steps } = current;
      let reported = -Infinity;
      let whichTry = '';

      function onOutputTokens(soFar: number): void {
        if (soFar === 0) {
          reported = -Infinity;
          return update({ state: 'writing', delay: `waiting for the model${whichTry}` });
        }
        if (soFar - reported < TOKENS_PER_REPORT) return;
        reported = soFar;
        const usage = { ...before, outputTokens: before.outputTokens + soFar };
        update({ state: 'writing', delay: undefined, usage });
      }

      update({ state: 'waiting', delay: 'waiting for its turn' });
      const completion = await complete({
        onOutputTokens,
        onRetry({ next, tries }) {
          whichTry = `, try ${next} of ${tries}`;
          update({ delay: `pausing before try ${next} of ${tries}` });
        },
        onStart: () => update({ state: 'writing', delay: undefined }),
        onStep: () => update({ state: 'writing', steps: current.steps + 1 }),
      });
      update({
        state: 'writing',
        delay: undefined,
        steps: steps + (completion.steps ?? 1),
        usage: addUsage(before, completion.usage),
      });
      return completion;
    },
    act(call, state) {
      const { actions, steps: step } = current;
      const action = { step, tool: call.tool, subject: briefly(call.subject) };
      update({ state, actions: [...actions, action] });
      // An agent's calls may overlap.
      return (end) =>
        update({
          delay: undefined,
          actions: current.actions.with(actions.length, { ...action, ...end }),
        });
    },
    tick() {
      if (isBusy(current)) update({});
    },

    keepTranscript(messages) {
      transcript = messages;
    },
    sawEpisodes: (episodes) => update({ episodes: [...current.episodes, ...episodes] }),
    record(attempt) {
      recorded.push(attempt);
      update({ ...figuresOf(attempts()), delay: undefined });
      onScored();
    },
    revise(attempt) {
      amendBest(() => attempt);
      onScored();
    },
    object: (by, found) =>
      amendBest(({ objections }) => ({
        objections: [...objections.filter((objection) => objection.by !== by), ...found],
      })),
    remark: (words) => amendBest(({ summary }) => ({ summary: paragraphs(summary, words) })),
    beginRepair: () => update({ state: 'waiting', attempt: current.attempt + 1 }),
    finish(state, note) {
      closingNote = note;
      update({
        state,
        delay: undefined,
        attempt: Math.max(1, recorded.length),
        note: note ?? current.note,
      });
    },

    attempts,
    candidate() {
      const figures = figuresOf(attempts());
      return { ...current, ...figures, note: closingNote ?? figures.note };
    },
    work() {
      const best = bestAttempt(attempts()) ?? NO_ATTEMPT;
      const { failures, testOutput } = best;
      const patch = wholePatchOf(best);
      return { patch, transcript: transcriptOf(transcript), failures, testOutput };
    },
  };
}

type Figures = Pick<
  Candidate,
  | 'reward'
  | 'firstReward'
  | 'fixed'
  | 'broken'
  | 'diff'
  | 'size'
  | 'withheld'
  | 'specialCased'
  | 'deferred'
  | 'summary'
  | 'question'
  | 'newTests'
  | 'objections'
  | 'note'
>;

function figuresOf(attempts: readonly ScoredAttempt[]): Figures {
  const best = bestAttempt(attempts);
  const patch = wholePatchOf(best ?? NO_ATTEMPT);
  const { added = [], red = [] } = best?.newTests ?? {};
  return {
    reward: best?.reward ?? null,
    firstReward: attempts[0]?.reward ?? null,
    fixed: best?.fixed ?? [],
    broken: best?.broken ?? [],
    diff: unifiedDiff(patch),
    size: diffSize(patch),
    // With nothing tested, the user still needs to know which file stood in the way.
    withheld:
      (best?.outcome ? best : attempts.find(({ withheld }) => withheld.length > 0))?.withheld ?? [],
    specialCased: best?.outcome?.specialCase !== undefined,
    deferred: (best && isDeferred(best)) || undefined,
    // A repair tells only of itself, so what came before it is kept.
    summary: summaryUpTo(best, attempts),
    question: best?.question ?? null,
    newTests: { added: added.length, red: red.map(({ id }) => id) },
    objections: best?.objections.map(({ title }) => title) ?? [],
    note: (best && !best.outcome && best.failures.split('\n')[0]) || null,
  };
}

function summaryUpTo(best: Attempt | undefined, attempts: readonly Attempt[]): string | null {
  const said = attempts.slice(0, attempts.findIndex((one) => one === best) + 1);
  return clip(paragraphs(...said.map(({ summary }) => summary)), LONGEST_SUMMARY) || null;
}

function briefly(subject: string): string {
  return startOf(redactSecrets(subject).trim().replace(/\s+/g, ' '), LONGEST_SUBJECT);
}
