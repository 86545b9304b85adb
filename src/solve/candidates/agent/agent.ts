import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Agent, AgentJob, AgentOptions, AgentWork } from '../../../models/agent';
import type { Price } from '../../../models/usage';
import { pathList } from '../../../workspace/process/paths';
import type { ProcessResult } from '../../../workspace/process/run-process';
import type { AgentCommand } from './command';
import type { WorkingCopies, WorkingCopy } from './copies';
import { faultIn, usageOf } from './ending';
import { openJournal } from './journal';
import { maskerFor } from './masking';

interface Setup {
  readonly command: AgentCommand;
  readonly copies: WorkingCopies;
  readonly env: NodeJS.ProcessEnv;
  /** It holds a key, whatever its name suggests. */
  readonly keyVariable?: string;
  readonly timeoutSeconds: number;
  readonly price?: Price;
}

/** These would lead the agent, or its git, to the user's repository. */
const DROPPED_VARIABLES =
  /^(?:GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|\w*OBJECT_DIRECTOR\w+)|OLDPWD|PWD)$/;

const STUCK = new Error('The agent waits for a person.');

export function createAgent(setup: Setup): Agent {
  const { reports } = setup.command.preset;
  return {
    reports: { ...reports, cost: reports.cost || (reports.tokens && setup.price !== undefined) },
    work: (job, options) =>
      setup.copies.withCopy(job, options.signal, (copy) => workIn(copy, { job, setup, options })),
  };
}

async function workIn(
  copy: WorkingCopy,
  { job, setup, options }: { job: AgentJob; setup: Setup; options: AgentOptions },
): Promise<AgentWork> {
  const { command, env, price } = setup;
  const { preset } = command;
  const { prompt } = job;

  const promptFile = join(copy.scratch, preset.promptFile?.name ?? 'prompt.md');
  writeFileSync(promptFile, preset.promptFile?.render(prompt) ?? prompt);
  const exchange = { promptFile, folder: copy.scratch };

  const listener = preset.listen(exchange);
  const mask = maskerFor(command.words, env, setup.keyVariable);
  const journal = openJournal(prompt, { ...options, mask });
  function onLine(line: string): void {
    for (const heard of listener.hear(line)) journal.note(heard);
    if (listener.isStuck?.()) throw STUCK;
  }

  options.onStart?.();
  const running = copy.run({
    line: command.line(exchange),
    env: { ...environmentFor(env), ...preset.env, GRPO_PROMPT_FILE: promptFile },
    inputFile: command.readsInput ? promptFile : undefined,
    timeoutMs: setup.timeoutSeconds * 1000,
    onLine,
  });
  // A run that is cancelled has been paid for all the same.
  await Promise.allSettled([running]);
  const { output, floor, ...followed } = journal.close();
  const told = listener.account();
  const usage = await usageOf(
    { ...told, model: told.model ?? command.model },
    { floor, reports: preset.reports, price },
  );
  options.onUsage?.(usage);

  const result = await running.catch(unlessStuck);
  const changes = await copy.changes();
  const hasEdited = changes.files.length > 0;
  const account = { ...told, failure: told.failure && mask(told.failure) };
  const fault = faultIn({ ...result, output, account, hasEdited }, preset);
  if (fault) throw fault;

  const { timedOut } = result;
  const summary = told.summary ? mask(told.summary) : followed.summary;
  const steps = told.steps ?? Math.max(1, followed.steps);
  return { output, summary: timedOut ? undefined : summary, steps, timedOut, changes, usage };
}

function unlessStuck(error: unknown): ProcessResult {
  if (error !== STUCK) throw error;
  return { exitCode: null, timedOut: false, output: '' };
}

/** The user's own, keys included. A relative entry of PATH would let the repository pick the program. */
function environmentFor(env: NodeJS.ProcessEnv): Record<string, string> {
  const kept: Record<string, string> = { NO_COLOR: '1' };
  for (const [name, value] of Object.entries(env)) {
    if (value === undefined || DROPPED_VARIABLES.test(name)) continue;
    kept[name] = name.toUpperCase() === 'PATH' ? pathList(value).join(delimiter) : value;
  }
  return kept;
}
