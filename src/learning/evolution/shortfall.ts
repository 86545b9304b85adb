import { clip, count } from '../../base/text/text';
import { paragraphs } from '../../code/fence';
import { tookFarLonger } from '../../library/evidence/effort';
import type { Try } from '../reflection/contrast';
import type { Failure } from './replay-buffer';

const LONGEST_FAILURE = 1000;
const LONGEST_TRAJECTORY = 2500;

/** What a better instruction might have spared it: a failure, an objection, or twice a rival's effort. */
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

  const rival = group.find(
    (other) =>
      other.attempts[0]?.reward === 1 &&
      effort &&
      other.effort &&
      tookFarLonger(effort, other.effort),
  );
  if (!effort || !rival?.effort) return undefined;
  const [slow, quick] = [effort, rival.effort].map(
    ({ steps, tokens }) => `${count(steps, 'step')} and ${count(tokens, 'token')}`,
  );
  const failures = `It passed, but took ${slow}, where another took ${quick}.`;
  return { failures, trajectory, quicker: briefly(rival.trajectory) };
}

function briefly(trajectory: string | undefined): string | undefined {
  return trajectory ? clip(trajectory, LONGEST_TRAJECTORY) : undefined;
}
