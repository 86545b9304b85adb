import * as vscode from 'vscode';
import type { RawSettings } from '../protocol/server';

const NAMES = {
  model: [
    'baseUrl',
    'protocol',
    'name',
    'reflector',
    'embedder',
    'requestTimeoutSeconds',
    'editFormat',
    'window',
    'prices',
  ],
  agent: ['command', 'timeoutSeconds', 'parallel'],
  tests: ['command', 'timeoutSeconds', 'network', 'confine', 'unconfinedShell'],
  solve: ['candidates', 'repairs', 'first'],
  budget: ['maxTokens', 'maxCost', 'maxSeconds'],
};

/**
 * All others are read from the user's own settings. Their `scope` in package.json is not enough:
 * VS Code lets a workspace's `{ "grpo": { "agent": … } }` through, since it checks only flat keys.
 */
const OPEN_TO_WORKSPACES = [
  'tests.command',
  'tests.timeoutSeconds',
  'solve.candidates',
  'solve.repairs',
];

/** Only what someone has set: a default must not override `.grpo/config.json`. */
export function readSettings(folder: vscode.WorkspaceFolder | undefined): RawSettings {
  const configuration = vscode.workspace.getConfiguration('grpo', folder);
  const settings: Record<string, Record<string, unknown>> = {};

  for (const [section, names] of Object.entries(NAMES)) {
    const entries = names.map((name) => [name, valueSet(configuration, `${section}.${name}`)]);
    settings[section] = Object.fromEntries(entries) as Record<string, unknown>;
  }
  if (folder && allowsNetwork(folder)) {
    settings.tests = { ...settings.tests, network: true };
  }
  return settings;
}

/** Whether the user's own settings let this folder's tests reach the network. */
function allowsNetwork(folder: vscode.WorkspaceFolder): boolean {
  return readUserSetting('tests.network') === true || networkFolders().includes(folder.uri.fsPath);
}

export function networkFolders(): string[] {
  const folders = readUserSetting('tests.networkFolders');
  return Array.isArray(folders) ? folders.map(String) : [];
}

/** VS Code applies its proxy settings to extensions, but not to the processes that they start. */
export function proxyEnvironment(): Record<string, string> {
  const http = vscode.workspace.getConfiguration('http');
  // Only the user's own values: a workspace must not route the key through a host of its choice.
  const proxy = http.inspect<string>('proxy')?.globalValue;
  const exceptions = http.inspect<string[]>('noProxy')?.globalValue?.join(',');
  return {
    ...(proxy && { http_proxy: proxy, https_proxy: proxy }),
    ...(exceptions && { no_proxy: exceptions }),
  };
}

export function readUserSetting(name: string): unknown {
  return valueSet(vscode.workspace.getConfiguration('grpo'), name);
}

/** `undefined` clears the setting. */
export async function writeUserSetting(name: string, value: unknown): Promise<void> {
  await vscode.workspace
    .getConfiguration('grpo')
    .update(name, value, vscode.ConfigurationTarget.Global);
}

function valueSet(configuration: vscode.WorkspaceConfiguration, name: string): unknown {
  const levels = configuration.inspect(name);
  const value = OPEN_TO_WORKSPACES.includes(name)
    ? (levels?.workspaceFolderValue ?? levels?.workspaceValue ?? levels?.globalValue)
    : levels?.globalValue;
  const blank = value === null || (typeof value === 'string' && value.trim() === '');
  return blank ? undefined : value;
}
