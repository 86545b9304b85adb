import { count, listSome } from '../../base/text/text';
import type { Effort } from '../../library/evidence/effort';
import type { Performance } from '../../library/instructions/merit';
import { totalTokens } from '../../models/usage';
import type { Candidate, Run, Verdict } from './run';

/** How one candidate did, which may be worse than the verdict of its run. */
export interface CandidateResult {
  readonly verdict: Exclude<Verdict, 'error'>;
  /** "Candidate 3 fixes 1 of 2 targets and breaks no test." */
  readonly message: string;
}

export function resultOf(candidate: Candidate, { plan }: Pick<Run, 'plan'>): CandidateResult {
  const { index, reward, fixed, broken, size, specialCased } = candidate;
  const targets = plan?.targets.length ?? 0;
  const progress = `fixes ${fixed.length} of ${count(targets, 'target')}`;
  const result = (verdict: CandidateResult['verdict'], rest: string): CandidateResult => ({
    verdict,
    message: `Candidate ${index + 1} ${rest}.`,
  });

  if (size.files === 0) return result('unsolved', 'made no change');
  if (broken.length > 0) {
    const harm = `breaks ${count(broken.length, 'test')}: ${listSome(broken)}`;
    return result('unsolved', targets > 0 ? `${progress} and ${harm}` : harm);
  }
  // The whole suite is not run for a patch that fixes nothing, so it may break a test too.
  if (!reward) return result('unsolved', 'fixes no target, and may break other tests');
  if (candidate.deferred)
    return result('unsolved', `${progress}, and may break tests that were not run`);
  if (targets === 0) {
    return result(
      'unverified',
      'breaks no test, but no failing test of yours proves that it does the task',
    );
  }
  if (specialCased) return result('unverified', 'passes only by special-casing the tests');
  if (reward === 1 && plan?.fixedEarlier) {
    return result('unverified', 'breaks no test, but no test of yours proves the follow-up');
  }
  return result(reward === 1 ? 'solved' : 'partial', `${progress} and breaks no test`);
}

export function effortOf({ steps, usage }: Candidate): Effort {
  return { steps, tokens: totalTokens(usage) };
}

export function performanceOf(candidate: Candidate): Performance {
  const { firstReward, reward, objections } = candidate;
  return {
    firstReward: firstReward ?? 0,
    reward: reward ?? 0,
    ...(objections.length > 0 && { objections: objections.length }),
    ...effortOf(candidate),
  };
}
