import * as vscode from 'vscode';
import { EMPTY_TASK, ProblemError } from '../protocol/problem';
import { shownRun, type Retry, type TaskRequest } from '../protocol/sidebar';
import type { Run } from '../protocol/values';
import type { App } from './app';
import { editorFocus, unsavedFiles } from './editors';
import type { Folder } from './folders';
import { markRunning } from './job/interruption';
import { notifyIfHidden, requireIdle, runJob } from './job/job';
import type { CallOptions } from './server';

type Answers = NonNullable<CallOptions['answers']>;

export async function askForTask(folder: Folder): Promise<TaskRequest> {
  requireIdle(folder);
  const task = await vscode.window.showInputBox({
    title: 'Solve with Lessons',
    prompt: `Describe the task for ${folder.workspace.name}, or name a failing test.`,
    placeHolder: 'Make the rounding test in cart.test.js pass',
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : EMPTY_TASK.message),
  });
  if (task === undefined) throw new vscode.CancellationError();
  return { task };
}

/** `ticked` are the targets of the last try, which the user need not find again among the failures. */
export async function solve(
  app: App,
  folder: Folder,
  request: TaskRequest,
  ticked: readonly string[] = [],
): Promise<void> {
  requireIdle(folder);
  const task = request.task.trim();
  if (!task) throw new ProblemError(EMPTY_TASK);

  const { workspace } = folder;
  const editors = { unsaved: unsavedFiles(workspace), focus: editorFocus(workspace) };
  folder.lastSolve = { ...request, task, startedAt: new Date().toISOString() };
  folder.update({ task, run: null, earlierRun: null });
  const unmark = markRunning(app, folder, folder.lastSolve);

  await runJob(app, folder, {
    kind: 'solve',
    onEvent(event) {
      if (event.type !== 'verdict' && event.type !== 'stopped') return;
      const { run } = event;
      folder.update({ run, earlierRun: null });
      // Nothing opens by itself: the user may be typing anywhere by now.
      if (event.type === 'verdict') {
        void notifyIfHidden(app, run.message, { button: 'Show Run', tab: 'solve' });
      }
    },
    async work(options) {
      try {
        const params = { ...request, task, ...editors };
        const answers = proposing(ticked, options.answers);
        folder.update({ run: await app.server.call('solve', params, { ...options, answers }) });
      } catch (error) {
        const isToldByRun = error instanceof vscode.CancellationError && folder.state().run;
        if (!isToldByRun) throw error;
      }
      return null;
    },
  });
  if (folder.state().outcome) folder.update({ earlierRun: null });
  unmark();
}

function proposing(ticked: readonly string[], answers: Answers = {}): Answers {
  const { chooseTargets } = answers;
  if (!chooseTargets) return answers;
  return {
    ...answers,
    chooseTargets({ failing, proposed }) {
      const still = ticked.filter((test) => failing.includes(test));
      return chooseTargets({ failing, proposed: still.length > 0 ? still : proposed });
    },
  };
}

export async function solveAgain(app: App, folder: Folder, retry: Retry): Promise<void> {
  // The run on show may come from a terminal, or from before a reload.
  const run = shownRun(folder.state());
  const last = run ? requestOf(run, folder.lastSolve) : folder.lastSolve;
  const {
    task,
    earlierWording = task,
    targets,
    continues,
    unlocked = [],
  } = last ?? (await askForTask(folder));
  const request = {
    task: taskAfter(task, retry),
    earlierWording,
    targets,
    continues,
    unlocked: [...new Set([...unlocked, ...retry.unlocked])],
    ...(retry.tests && { writeTests: true, redraft: retry.tests === 'redraft' }),
  };
  await solve(app, folder, request, run?.plan?.targets);
}

/** A follow-up that failed at its start has no conversation on record, but is still a follow-up. */
function requestOf({ task, named, conversation }: Run, last: TaskRequest | undefined): TaskRequest {
  const { run, candidate } = conversation.at(-1) ?? {};
  const unrecorded = last?.task === task ? last.continues : undefined;
  return {
    task,
    ...named,
    continues: run ? { run, candidate: candidate ?? undefined } : unrecorded,
  };
}

function taskAfter(task: string, { text, isRewording }: Retry): string {
  const typed = text.trim();
  if (typed === '') return task;
  return isRewording || typed.includes(task) ? typed : `${task}\n\n${typed}`;
}

export async function learnFromFix(app: App, folder: Folder): Promise<void> {
  const request = { run: shownRun(folder.state())?.run, unsaved: unsavedFiles(folder.workspace) };
  await runJob(app, folder, {
    kind: 'learn',
    work: async (options) => ({
      kind: 'learning',
      learning: await app.server.call('learn', request, options),
    }),
  });
}

export async function checkSetup(app: App, folder: Folder): Promise<void> {
  await runJob(app, folder, {
    kind: 'doctor',
    work: async (options) => ({
      kind: 'findings',
      findings: await app.server.call('doctor', null, options),
    }),
  });
}
