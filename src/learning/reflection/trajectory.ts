/** What a candidate looked for, ran and changed, and what each step cost it. */
import { redactSecrets } from '../../base/secrets/secrets';
import { clip, count, estimateTokens } from '../../base/text/text';
import { describeAction } from '../../solve/runs/action';
import type { Candidate } from '../../solve/runs/run';
import type { Said } from '../../solve/runs/transcript';

const LONGEST_TRAJECTORY = 12_000;
const LONGEST_ERROR = 400;

/** Empty for a candidate that used no tool. */
export function trajectoryOf(
  { actions, steps }: Pick<Candidate, 'actions' | 'steps'>,
  transcript: readonly Said[],
): string {
  const answers = answersIn(transcript);
  // Another agent's transcript may not have a message for each of its steps.
  const answerTo = (step: number): string => (answers.length === steps && answers[step - 1]) || '';

  const lines = [...new Set(actions.map(({ step }) => step))].flatMap((step) => {
    const own = actions.filter((action) => action.step === step);
    const answer = answerTo(step);
    const size = answer && `, which brought in ${count(estimateTokens(answer), 'token')}`;
    const error = own.some(({ failed }) => failed) && clip(answer, LONGEST_ERROR);
    return [
      `Step ${step}${size}:`,
      ...own.map((action) => `  ${describeAction(action)}`),
      ...(error ? [error.replace(/^/gm, '  > ')] : []),
    ];
  });
  return clip(redactSecrets(lines.join('\n')), LONGEST_TRAJECTORY);
}

/** For each of its replies, all that it was told before the next. */
function answersIn(transcript: readonly Said[]): string[] {
  const answers: string[][] = [];
  for (const { role, content } of transcript) {
    if (role === 'assistant') answers.push([]);
    else answers.at(-1)?.push(content);
  }
  return answers.map((parts) => parts.join('\n'));
}
