/** The user's settings as the flags and key of `grpo mcp`, which judges them as it does any flags. */
import type * as vscode from 'vscode';
import { originOf } from '../protocol/origin';
import { readKey } from './model/keys';
import { readSettings } from './settings';

/** Where the engine sends requests when no endpoint is named. */
const DEFAULT_ENDPOINT = 'https://api.openai.com/v1';

/** For each setting that has one value, its flag. */
const FLAGS: Record<string, Record<string, string>> = {
  model: {
    baseUrl: '--base-url',
    name: '--model',
    reflector: '--reflector-model',
    embedder: '--embedding-model',
    requestTimeoutSeconds: '--request-timeout',
    editFormat: '--edit-format',
    window: '--window',
  },
  agent: { command: '--agent', timeoutSeconds: '--agent-timeout', parallel: '--agent-parallel' },
  tests: { command: '--test-command', timeoutSeconds: '--test-timeout' },
  solve: { candidates: '--candidates', repairs: '--repairs' },
  budget: { maxTokens: '--max-tokens', maxCost: '--max-cost', maxSeconds: '--max-time' },
};

export function flagsFor(folder: vscode.WorkspaceFolder): string[] {
  const settings = readSettings(folder);
  const valued = Object.entries(FLAGS).flatMap(([section, flags]) =>
    Object.entries(flags).flatMap(([name, flag]) => {
      const value = settings[section]?.[name];
      return value === undefined ? [] : `${flag}=${textOf(value)}`;
    }),
  );
  const prices = Object.entries(settings.model?.prices ?? {}).map(([model, price]) => {
    const { input, output } = { ...(price as Record<string, unknown>) };
    return `--price=${model}=${textOf(input)},${textOf(output)}`;
  });
  const switches = [
    settings.tests?.network === true && '--allow-network',
    settings.tests?.confine === false && '--no-confine',
    settings.solve?.first === true && '--first',
  ];
  return [...valued, ...prices, ...switches.filter((flag) => flag !== false)];
}

/** The one stored for the endpoint, or else the environment's if it is for the same endpoint. */
export async function keyFor(
  context: vscode.ExtensionContext,
  folder: vscode.WorkspaceFolder,
): Promise<string> {
  const { OPENAI_BASE_URL, OPENAI_API_KEY = '' } = process.env;
  const inherited = OPENAI_BASE_URL?.trim() || DEFAULT_ENDPOINT;
  const origin = originOf(textOf(readSettings(folder).model?.baseUrl ?? inherited).trim());
  if (origin === undefined) return '';
  const stored = await readKey(context, origin);
  return stored ?? (origin === originOf(inherited) ? OPENAI_API_KEY.trim() : '');
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}
