import { InvalidArgumentError, type Command } from 'commander';
import { MINED_SOURCES, type MinedSource } from '../../core/tasks/task';
import { DEFAULT_TASK_COUNT } from '../../engine/tasks/mine';
import { describeMining, describeTasks } from '../describe/tasks';
import { positive, wholeNumber } from '../flag-values';
import { withTestFlags } from '../flags';
import { handle } from '../invocation';
import { EXIT } from '../output';

export function addTaskCommands(program: Command): void {
  const tasks = program.command('tasks').description('practice tasks made from this repository');

  const list = tasks
    .command('list', { isDefault: true })
    .description("those that fit today's tree");
  handle(list, async ({ engine }) => {
    const all = await engine.tasks();
    return { json: all, text: describeTasks(all) };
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
