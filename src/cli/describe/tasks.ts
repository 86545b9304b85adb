import type { Ending, SourceYield } from '../../core/tasks/mining';
import { SPLITS, type PracticeTask } from '../../core/tasks/task';
import { REJECTIONS, type Rejection } from '../../core/tasks/trial';
import { count } from '../../core/text';
import type { Mining } from '../../engine/tasks/api';
import { oneLine, styled } from '../output';

const ENDINGS: Record<Ending, string> = {
  enough: '',
  exhausted: 'There is nothing more to try.',
  fruitless:
    'Mining stopped after many rejections in a row. Check that the tests load the source and not a build of it, or mine again to go on.',
  'out-of-time': 'The time cap was reached. Mine again to go on.',
};

export function describeTasks(tasks: readonly PracticeTask[]): string {
  if (tasks.length === 0) return 'There are no practice tasks yet. Make some with: grpo tasks mine';
  return [...tasks.map(describeTask), describeSplits(tasks)].join('\n\n');
}

function describeTask({ id, split, request, targets }: PracticeTask): string {
  const facts = `${split} · ${targets.length > 0 ? count(targets.length, 'target') : 'not tried yet'}`;
  return `${styled('bold', id)}  ${styled('dim', facts)}\n  ${oneLine(request)}`;
}

function describeSplits(tasks: readonly PracticeTask[]): string {
  const sizes = SPLITS.map(
    (split) => `${tasks.filter((task) => task.split === split).length} ${split}`,
  );
  return `${count(tasks.length, 'task')}: ${sizes.join(', ')}.`;
}

export function describeMining({ tasks, sources, ending, seconds }: Mining): string {
  const added = sources.reduce((total, { kept }) => total + kept, 0);
  const header = styled('dim', row(['source', 'tried', 'kept', 'seconds'], 'rejected'));
  const table = sources.length > 0 ? [header, ...sources.map(describeYield), ''] : [];
  const summary = `${describeSplits(tasks)} Added ${added} in ${seconds} s. ${ENDINGS[ending]}`;
  return [...table, summary.trim()].join('\n');
}

function describeYield({ source, tried, kept, seconds, rejected }: SourceYield): string {
  const reasons = Object.entries(rejected).map(
    ([rejection, amount]) => `${amount} ${REJECTIONS[rejection as Rejection]}`,
  );
  return row([source, `${tried}`, `${kept}`, seconds.toFixed(1)], reasons.join(', '));
}

function row([name = '', ...figures]: readonly string[], remark: string): string {
  return `${name.padEnd(9)}${figures.map((figure) => figure.padStart(8)).join('')}  ${remark}`.trimEnd();
}
