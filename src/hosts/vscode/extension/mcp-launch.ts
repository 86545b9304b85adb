/** The user's settings as the flags and key of `grpo mcp`, which judges them as it does any flags. */
import type * as vscode from 'vscode';
import { DEFAULT_ENDPOINT, originOf } from '../protocol/origin';
import type { RawSettings } from '../protocol/server';
import { EDITOR_PREFIX } from './model/editor-models';
import { readKey } from './model/keys';
import { readSettings } from './settings';

/** For each setting that has one value, its flag. */
const FLAGS: Record<string, Record<string, string>> = {
  model: {
    baseUrl: '--base-url',
    protocol: '--protocol',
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
  const settings = withoutEditorModels(readSettings(folder));
  const valued = Object.entries(FLAGS).flatMap(([section, flags]) =>
    Object.entries(flags).flatMap(([name, flag]) => {
      const value = settings[section]?.[name];
      return value === undefined ? [] : `${flag}=${textOf(value)}`;
    }),
  );
  const prices = Object.entries(settings.model?.prices ?? {}).map(([model, price]) => {
    const { input, output, cached } = { ...(price as Record<string, unknown>) };
    const rates = cached === undefined ? [input, output] : [input, output, cached];
    return `--price=${model}=${rates.map(textOf).join(',')}`;
  });
  const switches = [
    settings.tests?.network === true && '--allow-network',
    settings.tests?.network === false && '--no-allow-network',
    settings.tests?.confine === false && '--no-confine',
    settings.tests?.unconfinedShell === true && '--unconfined-shell',
    settings.solve?.first === true && '--first',
  ];
  return [...valued, ...prices, ...switches.filter((flag) => flag !== false)];
}

/** The server cannot call them. As the solver, one stays, so that a solve says why it cannot run. */
function withoutEditorModels(settings: RawSettings): RawSettings {
  const spare = settings.agent?.command ? ['reflector', 'name'] : ['reflector'];
  const usable = Object.entries(settings.model ?? {}).filter(
    ([name, value]) => !(spare.includes(name) && textOf(value).startsWith(EDITOR_PREFIX)),
  );
  return { ...settings, model: Object.fromEntries(usable) };
}

/** The one stored for the endpoint. Without it, the server looks in its environment. */
export async function keyFor(
  context: vscode.ExtensionContext,
  folder: vscode.WorkspaceFolder,
): Promise<string> {
  const baseUrl = process.env.OPENAI_BASE_URL?.trim() || DEFAULT_ENDPOINT;
  const origin = originOf(textOf(readSettings(folder).model?.baseUrl ?? baseUrl).trim());
  if (origin === undefined) return '';
  return (await readKey(context, origin)) ?? '';
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}
