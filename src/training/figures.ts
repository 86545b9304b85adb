/** How practice writes its numbers, in the terminal and in reports alike. */
import type { ArmResult, Evaluation, Measure } from './evaluation';

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** A reward or an effect, in signed percentage points. */
export function signedPoints(value: number): string {
  const rounded = Math.round(value * 100);
  return rounded > 0 ? `+${rounded}` : `${rounded}`;
}

/** "40 s", "12 min", "2.5 h". */
export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** How the message of an unfinished training or evaluation opens. */
export function whyUnfinished(stoppedByCap: string | null): string {
  return stoppedByCap ? `Stopped by a cap. ${stoppedByCap}` : 'Unfinished.';
}

/** The heads, and then a row for each arm. */
export function armTable({ arms, candidates, goal }: Evaluation): string[][] {
  const within = ({ value, interval }: Measure, write: (value: number) => string): string =>
    `${write(value)} (${interval.map(write).join(' to ')})`;
  const rowOf = (arm: ArmResult): string[] => [
    arm.label,
    within(arm.firstAttempt, percent),
    arm.difference ? within(arm.difference, signedPoints) : '',
    within(arm.chosen, percent),
    `${arm.rolloutsToGoal ?? `over ${candidates}`}`,
    arm.tokens.toLocaleString('en-US'),
  ];
  const heads = ['Arm', 'First attempt', 'Difference', `Chosen of ${candidates}`];
  return [[...heads, `Rollouts to ${percent(goal)}`, 'Tokens'], ...arms.map(rowOf)];
}
