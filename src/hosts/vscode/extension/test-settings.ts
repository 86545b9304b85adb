/** The buttons that get a repository's tests running. */
import * as vscode from 'vscode';
import type { TestRecipe } from '../protocol/values';
import type { App } from './app';
import { askAboutTests, type ConsentAnswer } from './consent';
import { confirmInDialog } from './dialog';
import { requireTrust, type Folder } from './folders';
import { networkFolders, writeUserSetting } from './settings';

/** Shows what would run, even if it was allowed before, and runs nothing. False if it was not allowed. */
export async function confirmTestCommand(app: App, folder: Folder): Promise<boolean> {
  const { workspace } = folder;
  let answer: ConsentAnswer | undefined;
  const allowTests = async (recipe: TestRecipe): Promise<boolean> => {
    answer = await askAboutTests(app, workspace, recipe, {
      confirm: confirmInDialog,
      canChange: true,
    });
    // Nothing runs either way, and a refusal would come back as an error.
    return true;
  };

  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Finding the test command…' },
    () => app.server.call('confirmTests', null, { folder: workspace, answers: { allowTests } }),
  );
  if (answer !== 'change') return answer === 'allow';
  return (await askForTestCommand(workspace)) && confirmTestCommand(app, folder);
}

export async function setTestCommand({ workspace }: Folder): Promise<void> {
  await askForTestCommand(workspace);
}

/** False if the user backed out. */
async function askForTestCommand(workspace: vscode.WorkspaceFolder): Promise<boolean> {
  requireTrust();
  const configuration = vscode.workspace.getConfiguration('grpo', workspace);
  const typed = await vscode.window.showInputBox({
    title: `Test Command for ${workspace.name}`,
    prompt: "It is saved in the folder's VS Code settings. Leave it empty to have it detected.",
    placeHolder: 'npm test',
    value: configuration.get('tests.command'),
    ignoreFocusOut: true,
  });
  if (typed === undefined) return false;
  const target = vscode.ConfigurationTarget.WorkspaceFolder;
  await configuration.update('tests.command', typed.trim() || undefined, target);
  return true;
}

/** For this folder alone, and in the user's own settings, where no workspace can grant it. */
export async function allowNetwork({ log }: App, { workspace }: Folder): Promise<void> {
  requireTrust();
  const allowed = await confirmInDialog({
    question: `Let the tests of ${workspace.name} reach the network?`,
    detail:
      'Code that a model wrote runs in these tests, and could reach it too. ' +
      'To take this back, remove the folder from the setting grpo.tests.networkFolders.',
    tone: 'warning',
    choices: ['Allow'],
  });
  if (!allowed) return;
  const folders = new Set([...networkFolders(), workspace.uri.fsPath]);
  await writeUserSetting('tests.networkFolders', [...folders]);
  log.info(`The tests of ${workspace.name} may reach the network from now on.`);
}
