/** The sample project: a fresh copy in a window of its own, and a first task to give it. */
import * as vscode from 'vscode';
import { SOLVE } from '../../protocol/language';
import type { App } from '../app';
import { reached } from './milestones';

const SAMPLE_NAME = /^grpo-sample-\w{6}$/;
const FIRST_TASK = 'applyDiscount must reject a discount above 100 percent.';
const GREETED = 'greetedSample';

export async function openSample({ server, log }: App): Promise<void> {
  const uri = vscode.Uri.file(await server.call('createSample', null));
  // An empty `.grpo/`, which git does not see, activates the extension in the new window.
  await vscode.workspace.fs.createDirectory(vscode.Uri.joinPath(uri, '.grpo'));
  log.info(`Copied the sample project to ${uri.fsPath}`);
  reached('sampleOpened');

  const forceNewWindow = vscode.workspace.workspaceFolders !== undefined;
  await vscode.commands.executeCommand('vscode.openFolder', uri, { forceNewWindow });
}

/** Once, in the sample's own window. */
export async function greetSample({ context }: App): Promise<void> {
  const [folder] = vscode.workspace.workspaceFolders ?? [];
  if (!folder || !SAMPLE_NAME.test(folder.name)) return;
  reached('sampleOpened');
  if (context.workspaceState.get(GREETED)) return;

  await context.workspaceState.update(GREETED, true);
  const message = `This is a small shop with two failing tests. A first task: ${FIRST_TASK}`;
  if (await vscode.window.showInformationMessage(message, 'Solve with Lessons')) {
    await vscode.commands.executeCommand(SOLVE, FIRST_TASK);
  }
}
