import { describeSplits, summarizeMining, type SourceYield } from '../../core/tasks/mining';
import type { PracticeTask } from '../../core/tasks/task';
import { REJECTIONS, type Rejection } from '../../core/tasks/trial';
import { count } from '../../core/text';
import type { Mining } from '../../engine/tasks/api';
import { oneLine, styled } from '../output';

export function describeTasks(tasks: readonly PracticeTask[]): string {
  if (tasks.length === 0) return 'There are no practice tasks yet. Make some with: grpo tasks mine';
  return [...tasks.map(describeTask), describeSplits(tasks)].join('\n\n');
}

function describeTask({ id, split, request, targets }: PracticeTask): string {
  const facts = `${split} · ${targets.length > 0 ? count(targets.length, 'target') : 'not tried yet'}`;
  return `${styled('bold', id)}  ${styled('dim', facts)}\n  ${oneLine(request)}`;
}

export function describeMining(mining: Mining): string {
  const { sources } = mining;
  const header = styled('dim', row(['source', 'tried', 'kept', 'seconds'], 'rejected'));
  const table = sources.length > 0 ? [header, ...sources.map(describeYield), ''] : [];
  return [...table, summarizeMining(mining)].join('\n');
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
