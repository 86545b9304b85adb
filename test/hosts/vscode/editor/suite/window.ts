/** The window that the suite runs in, and the extension in it. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Api } from '../../../../../src/hosts/vscode/extension/main';
import { eventually } from '../support/eventually';

export const extension = vscode.extensions.getExtension<Api>('grpo-lessons.grpo-lessons')!;
export const root = vscode.workspace.workspaceFolders![0].uri.fsPath;

export const state = () => extension.exports.state();
export const read = (path: string) => readFileSync(join(root, path), 'utf8');

/** Resolves when the command's work is over. */
export const command = (name: string, ...args: unknown[]) =>
  vscode.commands.executeCommand(`grpo.${name}`, ...args);

/** On a busy machine, an update can end before the extension host has the new value. */
export async function set(name: string, value: unknown) {
  const settings = () => vscode.workspace.getConfiguration('grpo');
  await settings().update(name, value, vscode.ConfigurationTarget.Global);
  await eventually(() => assert.deepEqual(settings().inspect(name)?.globalValue, value));
}

/** Opens a file and types at its end, without saving. */
export async function typeInto(path: string, text: string) {
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(join(root, path)));
  await editor.edit((edit) => edit.insert(new vscode.Position(editor.document.lineCount, 0), text));
  return editor;
}

export async function discardEditors() {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
}
