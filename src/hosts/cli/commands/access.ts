import type { Command } from 'commander';
import { grantsOf } from '../../../app/compose';
import { Fault } from '../../../base/fault';
import { describeGrants } from '../../../testing/access/access';
import { handle } from '../invocation';
import type { Result } from '../output';
import { mayAsk } from '../questions';

const NEEDS_TERMINAL = new Fault(
  'usage',
  'Only a person at a terminal can grant access that is remembered.',
  'In a script, pass --allow-network, --allow-env, --allow-file or --no-confine to each command.',
);

export function addAccessCommands(program: Command): void {
  const access = program
    .command('access')
    .description("what you have granted this repository's tests");

  const show = access.command('show', { isDefault: true }).description('your remembered answers');
  handle(show, ({ root }) => answersIn(root, 'You have granted this repository nothing.'));

  const grant = access.command('grant').description('answer anew what the tests ask for');
  handle(grant, async ({ engine, root, flags }) => {
    if (!mayAsk(flags)) throw NEEDS_TERMINAL;
    await grantsOf(root).forget();
    // Opening the suite asks, and runs nothing.
    await engine.suite();
    return answersIn(root, 'There is nothing to grant.');
  });

  const revoke = access.command('revoke').description('forget your answers, to be asked again');
  handle(revoke, async ({ root }) => {
    await grantsOf(root).forget();
    return answersIn(root, 'Your answers for this repository are forgotten.');
  });
}

async function answersIn(root: string, ifNone: string): Promise<Result> {
  const grants = await grantsOf(root).read();
  return { json: grants, text: describeGrants(grants).join('\n') || ifNone };
}
