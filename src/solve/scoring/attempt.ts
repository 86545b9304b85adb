import { changedLines, layered, type Patch } from '../../base/patch';
import { tampers, type Withheld } from '../../testing/test-run';
import type { NewTests } from './new-tests';
import { NO_SCORE, scoreOf, type Outcome, type Rubric, type Score } from './reward';

/** One edit by a candidate, and what came of it. */
export interface Attempt {
  /** What earned the reward: all of the candidate's changes so far, less tests and protected files. */
  readonly patch: Patch;
  /** Absent if it added none, or none that held up. */
  readonly newTests?: NewTests;
  /** What a repair starts from: the patch, with its tests whether they held up or not. */
  readonly kept: Patch;
  readonly withheld: readonly Withheld[];
  /** What its author says of it. */
  readonly summary?: string;
  /** What its author needs to know from the user. */
  readonly question?: string;
  /** Absent when there was nothing to test. */
  readonly outcome?: Outcome;
  /** What went wrong, as the model is told it; empty when nothing did. */
  readonly failures: string;
  readonly objections: readonly Objection[];
  readonly testOutput: string;
  /** The self-check found that the tests do not load the files that it changed. */
  readonly unseen?: boolean;
  readonly timedOut?: boolean;
  /** The episodes that it was shown just before. */
  readonly episodes: readonly string[];
}

/** Something against a patch that the user's tests let pass. It bears on selection, never on reward. */
export interface Objection {
  readonly by: 'own-tests' | 'rival-tests' | 'checks' | 'review';
  /** For the user: a clause that needs no subject, or has "it". */
  readonly title: string;
  /** For a model. */
  readonly text: string;
  /** How many faults it stands for, if more than one. */
  readonly weight?: number;
}

export type ScoredAttempt = Attempt & Score;

export const NO_ATTEMPT: Attempt = {
  patch: [],
  kept: [],
  withheld: [],
  failures: '',
  objections: [],
  testOutput: '',
  episodes: [],
};

export function scoreAttempt(attempt: Attempt, rubric: Rubric): ScoredAttempt {
  return { ...attempt, ...(attempt.outcome ? scoreOf(attempt.outcome, rubric) : NO_SCORE) };
}

/** What applying it writes. */
export function wholePatchOf({ patch, newTests }: Attempt): Patch {
  return layered(patch, newTests?.files ?? []);
}

/** The user's tests have nothing more to ask of it. */
export function passes({ verdict, outcome }: ScoredAttempt): boolean {
  return verdict === 'solved' || (verdict === 'unverified' && outcome?.specialCase === undefined);
}

/** Best first: by reward, then a tested patch before none, then one that left the tests alone. */
export function compareRewards(a: ScoredAttempt, b: ScoredAttempt): number {
  const untested = (attempt: Attempt): number => (attempt.outcome ? 0 : 1);
  const tampered = ({ withheld }: Attempt): number => Number(tampers(withheld));
  return b.reward - a.reward || untested(a) - untested(b) || tampered(a) - tampered(b);
}

export function compareAttempts(a: ScoredAttempt, b: ScoredAttempt): number {
  const silent = ({ question }: Attempt): number => (question ? 0 : 1);
  return compareRewards(a, b) || silent(a) - silent(b) || linesIn(a.patch) - linesIn(b.patch);
}

/** Of one candidate's attempts that pass, the later has answered the objections to the earlier. */
export function bestAttempt(attempts: readonly ScoredAttempt[]): ScoredAttempt | undefined {
  const [best] = attempts.toSorted(compareAttempts);
  if (!best || !passes(best)) return best;
  return attempts.findLast((attempt) => compareRewards(attempt, best) === 0);
}

/** A patch should not lose for explaining itself, so documents, comments and blank lines do not count. */
export function linesIn(patch: Patch): number {
  const lines = patch
    .filter(({ path }) => !/\.(?:md|mdx|rst|adoc)$|(?:^|\/)change(?:log|s)[^/]*$/i.test(path))
    .map(changedLines)
    .flatMap(({ added, removed }) => [...added, ...removed]);
  return lines.filter((line) => !/^\s*(?:$|\/\/|\/\*|\*[ /]|# )/.test(line)).length;
}
