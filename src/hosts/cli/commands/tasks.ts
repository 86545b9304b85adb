import { InvalidArgumentError, type Command } from 'commander';
import { count } from '../../../base/text/text';
import { DEFAULT_TASK_COUNT } from '../../../training/tasks/mine';
import { describeSplits, summarizeMining, type SourceYield } from '../../../training/tasks/mining';
import { MINED_SOURCES, type MinedSource, type PracticeTask } from '../../../training/tasks/task';
import type { DroppedCommit, Mining } from '../../../training/tasks/tasks';
import { REJECTIONS, type Rejection } from '../../../training/tasks/trial';
import { wholeNumber } from '../flag-values';
import { withModelFlags, withTestFlags } from '../flags';
import { handle } from '../invocation';
import { EXIT, oneLine, styled } from '../output';

export function addTaskCommands(program: Command): void {
  const tasks = program.command('tasks').description('practice tasks made from this repository');

  const list = tasks
    .command('list', { isDefault: true })
    .description("those that fit today's tree");
  handle(list, async ({ engine }) => {
    const all = await engine.tasks();
    return { json: all, text: describeTasks(all) };
  });

  const dropped = tasks.command('dropped').description('the commits that made no task, and why');
  handle(dropped, async ({ engine }) => {
    const all = await engine.droppedCommits();
    return { json: all, text: all.map(describeDropped).join('\n') || 'No commit was dropped.' };
  });

  const mine = tasks
    .command('mine')
    .description('make tasks from past commits, and by breaking tested code in a private copy')
    .option(
      '--count <tasks>',
      `how many to have in all (default: ${DEFAULT_TASK_COUNT})`,
      wholeNumber,
    )
    .option('--source <sources>', `any of ${MINED_SOURCES.join(', ')} (default: all)`, sourceList);
  handle<{ count?: number; source?: MinedSource[] }>(
    withModelFlags(withTestFlags(mine)),
    async ({ engine, host, flags, budget }) => {
      const mining = await engine.mine({ count: flags.count, sources: flags.source, budget }, host);
      const exitCode = mining.tasks.length > 0 ? EXIT.done : EXIT.notDone;
      return { json: mining, text: describeMining(mining), exitCode };
    },
  );
}

export function sourceList(value: string, earlier: readonly MinedSource[] = []): MinedSource[] {
  const sources = value.split(',').map((name) => {
    const source = MINED_SOURCES.find((known) => known === name.trim());
    if (!source) throw new InvalidArgumentError(`Choose from ${MINED_SOURCES.join(', ')}.`);
    return source;
  });
  return [...earlier, ...sources];
}

function describeTasks(tasks: readonly PracticeTask[]): string {
  if (tasks.length === 0) return 'There are no practice tasks yet. Make some with: grpo tasks mine';
  return [...tasks.map(describeTask), describeSplits(tasks)].join('\n\n');
}

function describeTask({ id, split, request, targets }: PracticeTask): string {
  const facts = `${split} · ${targets.length > 0 ? count(targets.length, 'target') : 'not tried yet'}`;
  return `${styled('bold', id)}  ${styled('dim', facts)}\n  ${oneLine(request)}`;
}

function describeDropped({ commit, subject, rejection, detail = '' }: DroppedCommit): string {
  const why = `It ${REJECTIONS[rejection]}. ${oneLine(detail)}`.trim();
  return `${styled('bold', commit.slice(0, 10))}  ${oneLine(subject)}\n  ${styled('dim', why)}`;
}

function describeMining(mining: Mining): string {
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
