import { changedLines, type Patch } from '../../base/patch';
import { tampers, type Withheld } from '../../testing/test-run';
import { NO_SCORE, scoreOf, type Outcome, type Rubric, type Score } from './reward';

/** One edit by a candidate, and what came of it. */
export interface Attempt {
  /** All of the candidate's changes so far, less the protected ones. */
  readonly patch: Patch;
  readonly withheld: readonly Withheld[];
  /** What its author says of it. */
  readonly summary?: string;
  /** Absent when there was nothing to test. */
  readonly outcome?: Outcome;
  /** What went wrong, as the model is told it; empty when nothing did. */
  readonly failures: string;
  readonly testOutput: string;
  /** The self-check found that the tests do not load the files that it changed. */
  readonly unseen?: boolean;
  readonly timedOut?: boolean;
  /** The episodes that it was shown just before. */
  readonly episodes: readonly string[];
}

export type ScoredAttempt = Attempt & Score;

export function scoreAttempt(attempt: Attempt, rubric: Rubric): ScoredAttempt {
  return { ...attempt, ...(attempt.outcome ? scoreOf(attempt.outcome, rubric) : NO_SCORE) };
}

/** Best first: by reward, then a tested patch before none, then one that left the tests alone, then the smaller diff. */
export function compareAttempts(a: ScoredAttempt, b: ScoredAttempt): number {
  const untested = (attempt: Attempt): number => (attempt.outcome ? 0 : 1);
  const tampered = ({ withheld }: Attempt): number => Number(tampers(withheld));
  return (
    b.reward - a.reward ||
    untested(a) - untested(b) ||
    tampered(a) - tampered(b) ||
    linesIn(a.patch) - linesIn(b.patch)
  );
}

export function bestAttempt(attempts: readonly ScoredAttempt[]): ScoredAttempt | undefined {
  return attempts.toSorted(compareAttempts)[0];
}

/** A patch should not lose for explaining itself, so comments and blank lines do not count. */
function linesIn(patch: Patch): number {
  const lines = patch.map(changedLines).flatMap(({ added, removed }) => [...added, ...removed]);
  return lines.filter((line) => !/^\s*(?:$|\/\/|\/\*|\*[ /]|# )/.test(line)).length;
}
