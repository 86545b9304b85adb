import type { Verdict } from '../runs/run';

/** What the tests said of one patch. */
export interface Outcome {
  readonly fixed: readonly string[];
  readonly broken: readonly string[];
  /** The whole suite was not run, so more may be broken. */
  readonly narrowed?: boolean;
  /** The added line that special-cases a test's input, or tampers with the test's verdict. */
  readonly specialCase?: string;
}

export interface Score {
  readonly reward: number;
  readonly verdict: Exclude<Verdict, 'error'>;
  readonly fixed: readonly string[];
  readonly broken: readonly string[];
}

/** What an outcome is held against. Tests can turn out flaky while a group is under way. */
export interface Rubric {
  readonly targets: readonly string[];
  readonly flaky: ReadonlySet<string>;
}

export const NO_SCORE: Score = { reward: 0, verdict: 'unsolved', fixed: [], broken: [] };

/** For a change that breaks no test, where the tests cannot show more. */
export const UNVERIFIED = { reward: 0.5, verdict: 'unverified' } as const;

/**
 * The bands do not overlap, so any honest progress outranks special-casing, and that outranks
 * anything that breaks a test.
 */
export function scoreOf(outcome: Outcome, rubric: Rubric): Score {
  const isSteady = (id: string): boolean => !rubric.flaky.has(id);
  const targets = rubric.targets.filter(isSteady);
  const fixed = outcome.fixed.filter(isSteady);
  const broken = outcome.broken.filter(isSteady);
  const progress = targets.length === 0 ? 0 : fixed.length / targets.length;

  const score = (reward: number, verdict: Score['verdict']): Score => ({
    reward: Math.round(reward * 1e4) / 1e4,
    verdict,
    fixed,
    broken,
  });

  if (broken.length > 0) return score(0.1 * progress, 'unsolved');
  if (targets.length === 0 && !outcome.narrowed) return { ...UNVERIFIED, fixed, broken };
  if (fixed.length === 0) return score(0, 'unsolved');

  const isHonest = outcome.specialCase === undefined;
  const reward = isHonest ? 0.3 + 0.5 * progress : 0.1 + 0.1 * progress;
  if (outcome.narrowed) return score(reward, 'unsolved');
  if (!isHonest) return score(reward, 'unverified');
  return progress === 1 ? score(1, 'solved') : score(reward, 'partial');
}

/**
 * The patch has done no harm so far, but has not met the whole suite. Its reward is the most that it
 * can earn there, and it cannot win until it has.
 */
export function isDeferred({
  outcome,
  fixed,
  broken,
}: Score & { readonly outcome?: Outcome }): boolean {
  return outcome?.narrowed === true && fixed.length > 0 && broken.length === 0;
}
