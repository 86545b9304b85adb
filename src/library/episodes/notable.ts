/** Which attempts of a run are worth keeping. */
import type { Episode, FinishedRun, PastAttempt } from './episode';
import { codeWords, condense, excerpt, searchWords, signatureOf } from './situation';

const DIFF_CHARACTERS = 1600;
const FOLLOWING_DIFF_CHARACTERS = 800;
const OUTCOME_CHARACTERS = 400;

/** A lower reward means a broken test or a special case: see the bands in `scoreOf`. */
const HONEST_PROGRESS = 0.3;

export function notableEpisodes(
  run: FinishedRun,
  options: { readonly at: Date; readonly window: number },
): Episode[] {
  const references = run.reference ? [{ attempts: [run.reference] }] : [];
  return [...run.candidates, ...references].flatMap(({ attempts }) =>
    attempts.flatMap((attempt, index) => {
      const kind = kindOf(attempt, attempts.slice(0, index));
      if (!kind) return [];

      const situation = condense(attempt.situation);
      const outcome = excerpt(attempt.outcome.trim(), OUTCOME_CHARACTERS);
      const diff = excerpt(attempt.diff, DIFF_CHARACTERS);
      const followed = attempts.slice(index + 1, index + 1 + options.window);
      return {
        id: signatureOf({ kind, situation, diff: attempt.diff, outcome }),
        kind,
        source: 'run',
        situation,
        words: { ...searchWords(situation), code: codeWords({ situation, diff }) },
        diff,
        reward: attempt.reward,
        outcome,
        followed: followed.map(({ diff, reward }) => ({
          diff: excerpt(diff, FOLLOWING_DIFF_CHARACTERS),
          reward,
        })),
        run: run.run,
        step: index + 1,
        commit: run.commit,
        model: run.model,
        at: options.at.toISOString(),
        runs: [run.run],
        tasks: [run.task],
        use: { shown: 0, compared: 0, gain: 0 },
      };
    }),
  );
}

/** An attempt teaches nothing if it edited nothing, or if the tests neither proved nor refuted it. */
function kindOf(
  attempt: PastAttempt,
  earlier: readonly PastAttempt[],
): Episode['kind'] | undefined {
  if (attempt.diff.trim() === '') return undefined;
  if (attempt.reward >= 1) return 'fix';
  if (attempt.outcome.trim() === '' || attempt.diff === earlier.at(-1)?.diff) return undefined;

  const isBestYet = earlier.every(({ reward }) => attempt.reward > reward);
  return isBestYet && attempt.reward >= HONEST_PROGRESS ? 'progress' : 'dead-end';
}
