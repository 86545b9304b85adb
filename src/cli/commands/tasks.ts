import { InvalidArgumentError, type Command } from 'commander';
import type { Ending, SourceYield } from '../../core/tasks/mining';
import { MINED_SOURCES, SPLITS, type MinedSource, type PracticeTask } from '../../core/tasks/task';
import { REJECTIONS, type Rejection } from '../../core/tasks/trial';
import { count } from '../../core/text';
import type { Mining } from '../../engine/tasks/api';
import { DEFAULT_TASK_COUNT } from '../../engine/tasks/mine';
import { positive, wholeNumber } from '../flag-values';
import { withTestFlags } from '../flags';
import { handle } from '../invocation';
import { EXIT, oneLine, styled } from '../output';

const ENDINGS: Record<Ending, string> = {
  enough: '',
  exhausted: 'There is nothing more to try.',
  fruitless:
    'Mining stopped after many rejections in a row. Check that the tests load the source and not a build of it, or mine again to go on.',
  'out-of-time': 'The time cap was reached. Mine again to go on.',
};

export function addTaskCommands(program: Command): void {
  const tasks = program.command('tasks').description('practice tasks made from this repository');

  const list = tasks
    .command('list', { isDefault: true })
    .description("those that fit today's tree");
  handle(list, async ({ engine }) => {
    const all = await engine.tasks();
    const text =
      all.length === 0
        ? 'There are no practice tasks yet. Make some with: grpo tasks mine'
        : [...all.map(describeTask), describeSplits(all)].join('\n\n');
    return { json: all, text };
  });

  const mine = tasks
    .command('mine')
    .description('break tested code in a private copy, and keep what makes a sound task')
    .option(
      '--count <tasks>',
      `how many to have in all (default: ${DEFAULT_TASK_COUNT})`,
      wholeNumber,
    )
    .option('--source <sources>', `any of ${MINED_SOURCES.join(', ')} (default: all)`, sourceList)
    .option('--max-time <seconds>', 'finished work is kept', positive);
  handle<{ count?: number; source?: MinedSource[] }>(
    withTestFlags(mine),
    async ({ engine, host, flags, budget }) => {
      const mining = await engine.mine({ count: flags.count, sources: flags.source, budget }, host);
      const exitCode = mining.tasks.length > 0 ? EXIT.done : EXIT.notDone;
      return { json: mining, text: describeMining(mining), exitCode };
    },
  );
}

function sourceList(value: string, earlier: readonly MinedSource[] = []): MinedSource[] {
  const sources = value.split(',').map((name) => {
    const source = MINED_SOURCES.find((known) => known === name.trim());
    if (!source) throw new InvalidArgumentError(`Choose from ${MINED_SOURCES.join(', ')}.`);
    return source;
  });
  return [...earlier, ...sources];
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

function describeMining({ tasks, sources, ending, seconds }: Mining): string {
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
