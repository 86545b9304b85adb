import type { Command } from 'commander';
import { createEngine, createSample } from '../../../app/compose';
import type { Settings } from '../../../app/settings';
import type { Budget } from '../../../models/meter';
import { wholeNumber } from '../flag-values';
import { settingsOf, withModelAndTestFlags } from '../flags';
import { handle, type Invocation } from '../invocation';
import { EXIT, printResult, styled, type Result } from '../output';
import { terminalGrantor } from '../questions';
import { solve } from './solve';

/** The first task's failures teach a convention of the sample, which the second task needs too. */
const TASKS = [
  'applyDiscount must reject a discount above 100 percent.',
  'takeFromStock must reject taking more than is available.',
];

export function addDemoCommand(program: Command): void {
  const command = program
    .command('demo')
    .description('solve two tasks in a fresh copy of the sample project')
    .option('--seed <n>', 'fix every random choice', wholeNumber);
  handle(withModelAndTestFlags(command), demo);
}

async function demo(invocation: Invocation<{ readonly seed?: number }>): Promise<Result> {
  const { flags } = invocation;
  const tell = (text: string): void => void (flags.json || process.stdout.write(`${text}\n`));

  const settings = withSomeModel(settingsOf(flags), tell);
  const root = await createSample();
  const engine = createEngine({ root, settings, grantor: terminalGrantor(invocation.host, flags) });
  tell(`The sample is a small shop with two failing tests, copied to ${root}`);

  const results: Result[] = [];
  for (const [index, task] of TASKS.entries()) {
    tell(styled('bold', `\n$ grpo solve "${task}" --apply`));
    const seed = flags.seed === undefined ? undefined : flags.seed * TASKS.length + index;
    const result = await solve({
      ...invocation,
      engine,
      root,
      args: [task],
      budget: shareOf(invocation.budget),
      flags: { ...flags, seed, apply: true },
    });
    if (!flags.json) printResult(result, flags);
    results.push(result);
    if (result.exitCode === EXIT.error) break;
    invocation.host.signal.throwIfAborted();
  }

  return {
    json: { folder: root, runs: results.map(({ json }) => json) },
    text: `\nSee what changed, and what was learned, with: git -C "${root}" status`,
    exitCode: Math.max(...results.map(({ exitCode = EXIT.done }) => exitCode)),
  };
}

/** The caps are for the whole command, so each task gets an equal part. */
function shareOf({ maxTokens, maxCost, maxSeconds }: Budget): Budget {
  const part = (cap: number | undefined): number | undefined => cap && cap / TASKS.length;
  return {
    maxTokens: maxTokens && Math.ceil(maxTokens / TASKS.length),
    maxCost: part(maxCost),
    maxSeconds: part(maxSeconds),
  };
}

/** The user's endpoint if they have chosen a model or set one, and the built-in model if not. */
function withSomeModel(settings: Settings, tell: (text: string) => void): Settings {
  const { name, baseUrl } = settings.model;
  if (name !== undefined || baseUrl !== undefined) return settings;
  tell(
    'No model is set, so this uses the small built-in one. It is a way to try the product, and fails often.\n' +
      'For your own model, set GRPO_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY.',
  );
  return { ...settings, model: { ...settings.model, name: 'local' } };
}
