import type { Command } from 'commander';
import type { InstructionReport } from '../../../library/instructions/instruction';
import { describeInstruction } from '../describe/library';
import { wholeNumber } from '../flag-values';
import { withModelAndTestFlags } from '../flags';
import { handle } from '../invocation';
import { oneLine, type Result } from '../output';

const CHANGES = [
  {
    name: 'pin',
    kind: 'pin',
    description: 'keep an instruction in the population, however it does',
  },
  { name: 'unpin', kind: 'unpin', description: 'let it compete again' },
  { name: 'retire', kind: 'retire', description: 'take it out of the population' },
  { name: 'restore', kind: 'restore', description: 'bring it back' },
  { name: 'rollback', kind: 'roll-back', description: 'retire it, and bring back its parent' },
] as const;

export function addInstructionCommands(program: Command): void {
  const instructions = program.command('instructions').description('the competing ways of working');

  const list = instructions.command('list', { isDefault: true }).description('the population');
  handle(list, async ({ engine }) => {
    const all = (await engine.library()).instructions;
    return { json: all, text: all.map(describeInstruction).join('\n\n') };
  });

  const evolve = instructions
    .command('evolve')
    .description('write new instructions from past failures, and put the best to the gate')
    .argument('[parent]', 'default: drawn from the population')
    .option('--seed <n>', 'fix every random choice', wholeNumber);
  handle<{ seed?: number }>(
    withModelAndTestFlags(evolve),
    async ({ engine, host, args, flags, budget }) => {
      const evolution = await engine.evolve({ parent: args[0], seed: flags.seed, budget }, host);
      return {
        json: evolution,
        text: [evolution.message, evolution.child?.id ?? ''].map(oneLine).join('\n').trim(),
      };
    },
  );

  for (const { name, kind, description } of CHANGES) {
    const command = instructions
      .command(name)
      .description(description)
      .argument('<id>', 'or the start of it');
    handle(command, async ({ engine, args: [id = ''] }) =>
      single(await engine.changeInstruction(id, { kind })),
    );
  }

  const edit = instructions
    .command('edit')
    .description('reword an instruction, which makes a child of it')
    .argument('<id>')
    .argument('<text...>');
  handle(edit, async ({ engine, args: [id = '', ...words] }) =>
    single(await engine.changeInstruction(id, { kind: 'edit', text: words.join(' ') })),
  );
}

function single(instruction: InstructionReport): Result {
  return { json: instruction, text: describeInstruction(instruction) };
}
