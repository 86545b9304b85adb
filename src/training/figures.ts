/** How practice writes its numbers, in the terminal and in reports alike. */
import type { ArmResult, Evaluation, Measure, Spending } from './evaluation';

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** A reward or an effect, in signed percentage points. */
export function signedPoints(value: number): string {
  const rounded = Math.round(value * 100);
  return rounded > 0 ? `+${rounded}` : `${rounded}`;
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

/** "-25% (-34% to -14%)". */
export function changeWithin({ value, interval: [low, high] }: Measure): string {
  return `${signedPoints(value)}% (${signedPoints(low)}% to ${signedPoints(high)}%)`;
}

const SPENDING_COLUMNS = [
  { figure: 'steps', head: 'Steps', write: (mean: number) => mean.toFixed(1) },
  {
    figure: 'tokens',
    head: 'Tokens',
    write: (mean: number) => Math.round(mean).toLocaleString('en-US'),
  },
  { figure: 'cost', head: 'Cost', write: (mean: number) => `$${mean.toFixed(mean < 0.1 ? 4 : 2)}` },
] as const;

/** What one candidate spends on a task, in the figures that are known. Empty if none is. */
export function effortTable({ arms }: Evaluation): string[][] {
  const columns = SPENDING_COLUMNS.filter(({ figure }) => arms.some((arm) => arm.perTask[figure]));
  if (columns.length === 0) return [];
  const cellsOf = (spending: Spending | null, write: (mean: number) => string): string[] => [
    spending ? write(spending.mean) : '',
    spending?.change ? changeWithin(spending.change) : '',
  ];
  return [
    ['A task', ...columns.flatMap(({ head }) => [head, 'Change'])],
    ...arms.map(({ label, perTask }) => [
      label,
      ...columns.flatMap(({ figure, write }) => cellsOf(perTask[figure], write)),
    ]),
  ];
}
