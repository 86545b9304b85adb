import { clip, count } from '../../base/text/text';
import { paragraphs } from '../../code/fence';
import { tookDetour, tookFarLonger, type Effort } from '../../library/evidence/effort';
import type { Try } from '../reflection/contrast';
import type { Failure } from './replay-buffer';

const LONGEST_FAILURE = 1000;
const LONGEST_TRAJECTORY = 2500;

/** What a better instruction might have spared it: a failure, an objection, or needless effort. */
export function shortfallOf(
  own: Try,
  group: readonly Try[],
): Pick<Failure, 'failures' | 'trajectory' | 'quicker'> | undefined {
  const { attempts, effort } = own;
  const [first] = attempts;
  if (!first) return undefined;
  const trajectory = briefly(own.trajectory);
  if (first.reward < 1) return { failures: clip(first.failures, LONGEST_FAILURE), trajectory };

  if (first.objections.length > 0) {
    const objections = paragraphs(...first.objections.map(({ text }) => text));
    return { failures: clip(`The tests passed, but:\n${objections}`, LONGEST_FAILURE), trajectory };
  }

  if (!effort) return undefined;
  const rival = group.find(
    (other) =>
      other.attempts[0]?.reward === 1 && other.effort && tookFarLonger(effort, other.effort),
  );
  if (rival?.effort) {
    const failures = `It passed, but took ${spent(effort)}, where another took ${spent(rival.effort)}.`;
    return { failures, trajectory, quicker: briefly(rival.trajectory) };
  }
  // A strong model's candidates share its habits, so none of them need stand out as slow.
  if (!trajectory || !tookDetour(effort)) return undefined;
  const failures = `It passed, but took ${spent(effort)}. Three steps can do: one to look, one to change and test, and one to sum up.`;
  return { failures, trajectory };
}

function spent({ steps, tokens }: Effort): string {
  return `${count(steps, 'step')} and ${count(tokens, 'token')}`;
}

function briefly(trajectory: string | undefined): string | undefined {
  return trajectory ? clip(trajectory, LONGEST_TRAJECTORY) : undefined;
}
