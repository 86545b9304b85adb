import * as vscode from 'vscode';
import { ProblemError } from '../protocol/problem';
import { shownRun, type PlainAction, type TaskRequest } from '../protocol/sidebar';
import type { App } from './app';
import type { Perform } from './handlers';
import { askForTask } from './solve';

/** Each is the command `grpo.<action>`, and acts on the folder that the sidebar shows. */
const PLAIN_COMMANDS: readonly PlainAction[] = [
  'cancel',
  'undo',
  'learnFromFix',
  'seedFromHistory',
  'seedFromConversations',
  'practice',
  'measure',
  'openReport',
  'checkSetup',
  'chooseModel',
  'setKey',
  'setTestCommand',
  'reviewAccess',
  'chooseFolder',
  'openSettings',
  'showLog',
];

export function registerCommands(app: App, perform: Perform): vscode.Disposable {
  const { registerCommand } = vscode.commands;

  return vscode.Disposable.from(
    registerCommand('grpo.solve', (argument: unknown) =>
      perform(async (actions) => {
        const folder = await app.folders.followEditor();
        await actions.solve(taskIn(argument) ?? (await askForTask(folder)));
      }),
    ),
    registerCommand('grpo.apply', () => perform((actions) => actions.apply(onScreen()))),
    registerCommand('grpo.openDiff', () => perform((actions) => actions.openDiff(onScreen()))),
    ...PLAIN_COMMANDS.map((action) =>
      registerCommand(`grpo.${action}`, () => perform((actions) => actions[action]())),
    ),
  );

  /** The run on screen, though a terminal may have made a later one. */
  function onScreen(): { run?: string } {
    const state = app.folders.state();
    const run = shownRun(state);
    // Left to itself, the engine would fall back on the winner of an earlier task.
    if (!run && state.task !== null)
      throw new ProblemError({
        kind: 'usage',
        message: 'The latest task has no winner. Let a solve finish first.',
      });
    return { run: run?.run };
  }
}

/** A key binding or another extension passes the task as text, or as `{ task, unlocked, targets }`. */
function taskIn(argument: unknown): TaskRequest | undefined {
  if (typeof argument === 'string') return { task: argument };
  const { task, unlocked, targets } = (argument ?? {}) as Partial<
    Record<keyof TaskRequest, unknown>
  >;
  if (typeof task !== 'string') return undefined;
  return { task, unlocked: namesIn(unlocked), targets: namesIn(targets) };
}

function namesIn(list: unknown): string[] | undefined {
  return Array.isArray(list) && list.length > 0 ? list.map(String) : undefined;
}
