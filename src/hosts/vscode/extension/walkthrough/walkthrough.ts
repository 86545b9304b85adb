/** The buttons of the walkthrough, and the events that complete its steps. */
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { SOLVE } from '../../protocol/language';
import type { App } from '../app';
import type { Perform } from '../handlers';
import { confirmTestCommand } from '../test-settings';
import { followCommits, stageLessons } from './commit-lessons';
import { reached } from './milestones';

const OPEN_WALKTHROUGH = 'workbench.action.openWalkthrough';
const LOADING_MS = 500;

let hasOpened = false;

export function registerWalkthrough(app: App, perform: Perform): vscode.Disposable {
  const { registerCommand } = vscode.commands;
  const { folders } = app;
  const commits = followCommits(app);

  function observe(): void {
    for (const folder of folders.all()) {
      const { model, job, run } = folder.state();
      // The model may come from the environment, which only the server reads.
      if (model) reached('modelChosen');
      // A run that was only read back from the disk is not this user's first solve.
      if (job?.kind !== 'solve' || run?.status !== 'finished' || run.verdict === 'error') continue;
      reached('solved');
      commits.follow(folder.workspace);
    }
  }

  void perform(() => greetSample(app));
  return vscode.Disposable.from(
    commits,
    folders.onDidChange(observe),
    registerCommand('grpo.getStarted', () => openWalkthrough(app)),
    registerCommand('grpo.openSample', () => perform(() => openSample(app))),
    registerCommand('grpo.confirmTestCommand', () =>
      perform(async () => confirmTestCommand(app, await folders.current())),
    ),
    registerCommand('grpo.stageLessons', () =>
      perform(async () => {
        const { workspace } = await folders.current();
        commits.follow(workspace);
        await stageLessons(app, workspace);
      }),
    ),
  );
}

/**
 * VS Code starts to load extensions' walkthroughs when its welcome page is first opened, and shows
 * one of its own if ours is not there yet. So the first time, it is asked twice.
 */
async function openWalkthrough({ context }: App): Promise<void> {
  const id = `${context.extension.id}#start`;
  await vscode.commands.executeCommand(OPEN_WALKTHROUGH, id);
  if (hasOpened) return;
  hasOpened = true;
  await setTimeout(LOADING_MS);
  await vscode.commands.executeCommand(OPEN_WALKTHROUGH, id);
}

const SAMPLE_NAME = /^grpo-sample-\w{6}$/;
const FIRST_TASK = 'applyDiscount must reject a discount above 100 percent.';
const GREETED = 'greetedSample';

async function openSample({ server, log }: App): Promise<void> {
  const uri = vscode.Uri.file(await server.call('createSample', null));
  // An empty `.grpo/`, which git does not see, activates the extension in the new window.
  await vscode.workspace.fs.createDirectory(vscode.Uri.joinPath(uri, '.grpo'));
  log.info(`Copied the sample project to ${uri.fsPath}`);
  reached('sampleOpened');

  const forceNewWindow = vscode.workspace.workspaceFolders !== undefined;
  await vscode.commands.executeCommand('vscode.openFolder', uri, { forceNewWindow });
}

/** Once, in the sample's own window. */
async function greetSample({ context }: App): Promise<void> {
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
