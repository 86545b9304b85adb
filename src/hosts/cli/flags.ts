/** The flags that several commands share, and the settings that they come to. */
import { Option, type Command } from 'commander';
import { settingsFromEnvironment } from '../../app/compose';
import type { Settings } from '../../app/settings';
import { EDIT_FORMATS, type EditFormat } from '../../models/chat';
import { PROTOCOL_NAMES, type ProtocolName } from '../../models/endpoint/protocols/all';
import { DEFAULT_REQUEST_TIMEOUT_SECONDS } from '../../models/settings';
import { DEFAULT_AGENT } from '../../solve/candidates/agent/settings';
import { DEFAULT_TEST_TIMEOUT_SECONDS } from '../../testing/config';
import {
  agentCount,
  notEmpty,
  positive,
  price,
  seconds,
  variableNames,
  workspaceGlobs,
  type ModelPrice,
} from './flag-values';

export interface SharedFlags {
  readonly json?: boolean;
  readonly root?: string;
  readonly baseUrl?: string;
  readonly protocol?: ProtocolName;
  readonly apiKeyEnv?: string;
  readonly model?: string;
  readonly reflectorModel?: string;
  readonly embeddingModel?: string;
  readonly requestTimeout?: number;
  readonly editFormat?: EditFormat;
  readonly window?: number;
  readonly price?: readonly ModelPrice[];
  readonly agent?: string;
  readonly agentTimeout?: number;
  readonly agentParallel?: number;
  readonly maxTokens?: number;
  readonly maxCost?: number;
  readonly maxTime?: number;
  readonly testCommand?: string;
  readonly testTimeout?: number;
  readonly allowNetwork?: boolean;
  readonly allowEnv?: readonly string[];
  readonly allowFile?: readonly string[];
  readonly confine?: boolean;
  readonly unconfinedShell?: boolean;
}

/** For a command that runs the tests. */
export function withTestFlags(command: Command): Command {
  return command
    .optionsGroup('Tests:')
    .option('--test-command <command>', 'how to run the tests (default: detected)', notEmpty)
    .option(
      '--test-timeout <seconds>',
      `for one test run (default: ${DEFAULT_TEST_TIMEOUT_SECONDS})`,
      seconds,
    )
    .option('--allow-network', 'let confined tests reach the network and local services')
    .option('--no-allow-network', 'do not, whatever was granted before')
    .option('--allow-env <name>', 'give tests this variable; repeatable', variableNames)
    .option('--allow-file <glob>', 'give tests these git-ignored files; repeatable', workspaceGlobs)
    .option('--no-confine', 'run tests unconfined, with your rights');
}

/** For a command that runs the tests and calls a model. */
export function withModelAndTestFlags(command: Command): Command {
  withTestFlags(command).option(
    '--unconfined-shell',
    'give candidates a shell where it cannot be confined',
  );
  return addBudgetFlags(addAgentFlags(addModelFlags(command)));
}

/** For a command that calls a model, and plays no candidate. */
export function withModelFlags(command: Command): Command {
  return addBudgetFlags(addModelFlags(command));
}

function addModelFlags(command: Command): Command {
  const editFormat = new Option('--edit-format <format>', 'the kind of edit to ask for');
  const protocol = new Option(
    '--protocol <name>',
    "what a gateway speaks (default: $GRPO_PROTOCOL, else the provider's own)",
  );
  return command
    .optionsGroup('Model:')
    .option('--base-url <url>', "the model's endpoint (default: $OPENAI_BASE_URL)", notEmpty)
    .addOption(protocol.choices(PROTOCOL_NAMES))
    .option(
      '--api-key-env <name>',
      "the variable that holds its key (default: the provider's usual one)",
      notEmpty,
    )
    .option(
      '--model <name>',
      'its model, or "local" for the built-in one (default: $GRPO_MODEL)',
      notEmpty,
    )
    .option('--reflector-model <name>', 'for lessons and instructions (default: --model)', notEmpty)
    .option('--embedding-model <name>', 'finds episodes by meaning as well as by words', notEmpty)
    .option(
      '--request-timeout <seconds>',
      `silence allowed (default: ${DEFAULT_REQUEST_TIMEOUT_SECONDS})`,
      seconds,
    )
    .addOption(editFormat.choices(EDIT_FORMATS))
    .option('--window <tokens>', "the model's window, where the endpoint does not tell", positive)
    .option(
      '--price <[model=]in,out[,cached]>',
      'dollars for a million tokens (default: the list price)',
      price,
    );
}

function addAgentFlags(command: Command): Command {
  return command
    .optionsGroup('An agent as the candidate, with the model only writing lessons:')
    .option(
      '--agent <command>',
      'claude, codex, gemini, copilot, opencode, aider, mini, or any command line',
      notEmpty,
    )
    .option(
      '--agent-timeout <seconds>',
      `for one run of it (default: ${DEFAULT_AGENT.timeoutSeconds})`,
      seconds,
    )
    .option(
      '--agent-parallel <n>',
      `runs at once (default: ${DEFAULT_AGENT.parallel})`,
      agentCount,
    );
}

function addBudgetFlags(command: Command): Command {
  return command
    .optionsGroup('Budget for the whole command:')
    .option('--max-tokens <tokens>', 'input and output together', positive)
    .option('--max-cost <dollars>', 'at the reported cost, --price or the list price', positive)
    .option('--max-time <seconds>', 'finished work is kept', positive);
}

export function settingsOf(flags: SharedFlags): Settings {
  const fromEnvironment = settingsFromEnvironment(process.env);
  const name = flags.model ?? fromEnvironment.name;
  const prices = (flags.price ?? []).map(
    ({ model, ...rates }) => [model ?? name ?? 'agent', rates] as const,
  );
  return {
    model: {
      baseUrl: flags.baseUrl ?? fromEnvironment.baseUrl,
      protocol: flags.protocol,
      apiKeyVariable: flags.apiKeyEnv,
      name,
      reflector: flags.reflectorModel,
      embedder: flags.embeddingModel,
      requestTimeoutSeconds: flags.requestTimeout,
      editFormat: flags.editFormat,
      window: flags.window,
      prices: Object.fromEntries(prices),
    },
    tests: {
      command: flags.testCommand,
      timeoutSeconds: flags.testTimeout,
      network: flags.allowNetwork,
      environment: flags.allowEnv,
      ignoredFiles: flags.allowFile,
      confine: flags.confine,
      unconfinedShell: flags.unconfinedShell,
    },
    agent: {
      command: flags.agent,
      timeoutSeconds: flags.agentTimeout,
      parallel: flags.agentParallel,
    },
  };
}
