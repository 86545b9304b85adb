/** The buttons of the walkthrough, and the events that complete its steps. */
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Perform } from '../actions';
import type { App } from '../app';
import { confirmTestCommand } from '../test-settings';
import { followCommits, stageLessons } from './commit-lessons';
import { reached } from './milestones';
import { greetSample, openSample } from './sample';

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
