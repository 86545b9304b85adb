/** Training and evaluation, for a person at a terminal. */
import { count } from '../../../base/text/text';
import type { Learned } from '../../../solve/runs/run';
import type { Evaluation } from '../../../training/evaluation';
import { armTable, effortTable, percent, signedPoints } from '../../../training/figures';
import type { Training, TrainingStep } from '../../../training/training';
import { withCommands } from '../../terminal-remedies';
import { oneLine, styled } from '../output';
import { describeUsage } from './runs';

export function describeStep(step: TrainingStep): string {
  const { meanReward, bestReward, validationGain, rolledBack } = step;
  const facts = [
    `mean reward ${percent(meanReward)}`,
    `best ${percent(bestReward)}`,
    count(step.librarySize, 'lesson'),
    validationGain !== null && `${signedPoints(validationGain)} points on validation`,
    rolledBack && 'rolled back',
  ];
  return `Step ${step.step} (epoch ${step.epoch}): ${facts.filter(Boolean).join(', ')}`;
}

export function describeTraining({ message, steps, usage }: Training): string {
  const learned = steps.flatMap((step) => (step.rolledBack ? [] : step.learned));
  return [message, ...learned.map(describeChange), styled('dim', describeUsage(usage))].join('\n');
}

function describeChange({ op, text }: Learned): string {
  return `  ${op.padEnd(7)} ${oneLine(text)}`;
}

/** The answer first, and then the tables. */
export function describeEvaluation(evaluation: Evaluation): string {
  const { message, caveats, remedies, usage } = evaluation;
  const tables = [armTable(evaluation), effortTable(evaluation)].filter((rows) => rows.length > 0);
  return [
    styled('bold', message),
    ...caveats.map((caveat) => styled('yellow', caveat)),
    ...remedies.map((remedy) => withCommands('', [remedy])),
    ...(evaluation.tasks > 0 ? ['', ...tables.flatMap((rows) => [...aligned(rows), ''])] : []),
    styled('dim', describeUsage(usage)),
  ].join('\n');
}

function aligned(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number): number =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join('  ')
      .trimEnd(),
  );
}
