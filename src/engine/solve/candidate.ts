import type { Assignment } from '../../core/assignment';
import { scoreAttempt, type Attempt } from '../../core/attempt';
import { UNFINISHED } from '../../core/comparison';
import type { Config } from '../../core/config';
import type { Brief } from '../../core/context';
import type { Patch } from '../../core/patch';
import { integerBelow, type Random } from '../../core/random';
import { redactSecrets } from '../../core/secrets';
import { clip, endOf, listSome } from '../../core/text';
import type { Setback } from '../../prompts/attempt';
import { paragraphs } from '../../prompts/fence';
import type { Model, Syntax } from '../ports';
import type { Author, Desk } from './author';
import { failuresFor } from './brief';
import { converse } from './conversation';
import { delegate } from './delegation';
import type { Bench } from './bench';
import type { Judge, Judgement } from './judge';
import { rewriteFunction, rewritesFunctions, suspectFor, type Notebook } from './rewriting';
import type { Tracker } from './tracker';

/** What the candidates of one task share. */
export interface Arena {
  readonly brief: Brief;
  readonly bench: Bench;
  readonly judge: Judge;
  readonly model: Model;
  readonly syntax: Syntax;
  readonly config: Config;
}

export interface Entry {
  readonly index: number;
  readonly assignment: Assignment;
  readonly tracker: Tracker;
  readonly random: Random;
  readonly notebook: Notebook;
  /** Ends a first attempt. */
  readonly signal: AbortSignal;
  /** Ends a repair: it also aborts once the group has a winner. */
  readonly repairSignal: AbortSignal;
  /** Help from outside the conversation, for a candidate that was assigned episodes. */
  readonly advise: (failures: string) => Promise<Advice>;
}

export interface Advice extends Pick<Setback, 'recalled' | 'sibling'> {
  readonly episodes: readonly string[];
}

export const NO_ADVICE: Advice = { recalled: '', episodes: [] };

/** One candidate: write, test, and repair until it has nothing left to gain. */
export async function playCandidate(arena: Arena, entry: Entry): Promise<void> {
  const { brief, bench, judge, config } = arena;
  const { tracker } = entry;

  let signal = entry.signal;
  let advice = await entry.advise(brief.failures);
  const author = authorFor(arena, entry, advice, () => signal);
  tracker.keepTranscript(author.transcript);

  let patch: Patch = [];
  let setback: Setback | undefined;

  for (let repairs = 0; ; repairs++) {
    const writing = await author.write(patch, setback);
    let attempt: Attempt = { ...NO_ATTEMPT, episodes: advice.episodes };

    if (writing.kind === 'patch') {
      const { unlocked } = brief;
      const baseline = bench.baseline.run.results;
      const allowed = await bench.suite.protect(writing.patch, { baseline, unlocked });
      patch = allowed.patch;
      attempt = { ...attempt, ...allowed, failures: ONLY_PROTECTED };
      if (patch.length > 0) {
        tracker.enter('testing');
        attempt = { ...attempt, ...account(await judge.judge(patch, signal), arena) };
      }
    } else {
      attempt = { ...attempt, failures: writing.kind === 'gave-up' ? writing.reason : writing.why };
    }
    tracker.record(attempt);

    if (writing.kind === 'gave-up') return tracker.finish('gave-up', `Gave up: ${writing.reason}`);
    const { verdict, fixed } = scoreAttempt(attempt, judge.rubric);
    const isDone = verdict === 'solved' || (verdict === 'unverified' && bench.targets.length === 0);
    if (isDone || repairs === config.repairs || entry.repairSignal.aborted) {
      return tracker.finish('done');
    }

    signal = entry.repairSignal;
    tracker.beginRepair();
    if (writing.kind === 'patch') {
      advice = await entry.advise(attempt.failures);
      const { failures, withheld } = attempt;
      setback = { failures, withheld, fixedSome: fixed.length > 0, ...advice };
    }
  }
}

const NO_ATTEMPT: Attempt = { patch: [], withheld: [], failures: '', testOutput: '', episodes: [] };

const ONLY_PROTECTED = 'No change to the code under test is left, so no test was run.';

function authorFor(arena: Arena, entry: Entry, advice: Advice, signal: () => AbortSignal): Author {
  const { brief, bench, model, syntax, config } = arena;
  const { assignment, tracker, random } = entry;

  const ask: Desk['ask'] = (prompt, { hottest = Infinity } = {}) =>
    tracker.call(({ onOutputTokens, onRetry }) =>
      model.complete(prompt, {
        temperature: Math.min(config.temperature, hottest),
        seed: integerBelow(2 ** 31, random),
        signal: signal(),
        onOutputTokens,
        onRetry,
      }),
    );
  const guidance = {
    instruction: redactSecrets(assignment.instruction?.text ?? ''),
    lessons: assignment.lessons.map(({ text }) => redactSecrets(text)),
    recalled: advice.recalled,
  };
  const { profile } = model;
  const desk = { brief, guidance, snapshot: bench.snapshot, syntax, profile, ask };

  const { agent } = model;
  if (agent) {
    return delegate(desk, {
      commands: bench.suite.summary.commands,
      work: (job) => tracker.call(({ onStart }) => agent.work(job, { signal: signal(), onStart })),
    });
  }

  const suspect = suspectFor(entry.index, brief.context.suspects);
  return rewritesFunctions(profile) && suspect
    ? rewriteFunction(desk, suspect, entry.notebook)
    : converse(desk, { lookups: config.lookups, onLookup: () => tracker.enter('reading') });
}

/** A judgement in the words that the model is told. */
function account(
  { outcome, run, failures, unseen }: Judgement,
  { model, bench, judge }: Arena,
): Pick<Attempt, 'outcome' | 'failures' | 'testOutput' | 'unseen' | 'timedOut'> {
  const failed = new Set(run.results.filter((r) => r.status === 'failed').map(({ id }) => id));
  const open = bench.targets.filter(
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
