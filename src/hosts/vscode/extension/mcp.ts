/** Offers `grpo mcp` to the editor's agents, once for each folder. The editor starts it when needed. */
import { createHash } from 'node:crypto';
import * as vscode from 'vscode';
import { NO_FOLDER, ProblemError } from '../protocol/problem';
import type { App } from './app';
import { requireTrust } from './folders';
import { flagsFor, keyFor } from './mcp-launch';
import { proxyEnvironment } from './settings';

const LABEL = 'GRPO Lessons';

export function registerMcp({ context }: App): vscode.Disposable {
  // Editors built on VS Code may lack this part of its API.
  if (!('registerMcpServerDefinitionProvider' in (vscode.lm ?? {})))
    return vscode.Disposable.from();

  const changed = new vscode.EventEmitter<void>();
  let keyChanges = 0;

  /** The editor stores definitions, so one holds no setting and no key: only a sign of their change. */
  function define(folder: vscode.WorkspaceFolder): vscode.McpStdioServerDefinition {
    const { version } = context.extension.packageJSON as { version: string };
    const chosen = JSON.stringify([flagsFor(folder), keyChanges]);
    const stamp = `${version}+${createHash('sha256').update(chosen).digest('hex').slice(0, 8)}`;
    const args = [context.asAbsolutePath('dist/cli.js'), 'mcp', '--root', folder.uri.fsPath];
    const env = { ELECTRON_RUN_AS_NODE: '1' };
    const server = new vscode.McpStdioServerDefinition(
      labelOf(folder),
      process.execPath,
      args,
      env,
    );
    return Object.assign(server, { cwd: context.extensionUri, version: stamp });
  }

  async function resolve({
    label,
  }: vscode.McpServerDefinition): Promise<vscode.McpServerDefinition> {
    requireTrust();
    const folder = foldersOnDisk().find((one) => labelOf(one) === label);
    if (!folder) throw new ProblemError(NO_FOLDER);

    const server = define(folder);
    const key = await keyFor(context, folder);
    server.args.push(...flagsFor(folder));
    server.env = { ...server.env, ...proxyEnvironment(), GRPO_EDITOR_KEY: key };
    return server;
  }

  return vscode.Disposable.from(
    changed,
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('grpo')) changed.fire();
    }),
    context.secrets.onDidChange(() => {
      keyChanges++;
      changed.fire();
    }),
    vscode.lm.registerMcpServerDefinitionProvider('grpo', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () =>
        vscode.workspace.isTrusted ? foldersOnDisk().map(define) : [],
      resolveMcpServerDefinition: resolve,
    }),
  );
}

function foldersOnDisk(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
}

/** The editor tells servers apart by their labels. */
function labelOf(folder: vscode.WorkspaceFolder): string {
  const folders = foldersOnDisk();
  if (folders.length === 1) return LABEL;
  const hasTwin = folders.filter(({ name }) => name === folder.name).length > 1;
  return `${LABEL} (${hasTwin ? folder.uri.fsPath : folder.name})`;
}
