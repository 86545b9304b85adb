import * as vscode from 'vscode';
import type { Choice } from '../protocol/values';
import { candidateName, describeApplied, nameFiles, untestedMerge } from '../protocol/wording';
import type { App } from './app';
import { confirmInDialog } from './dialog';
import { saveEditors } from './editors';
import type { Folder } from './folders';
import { withoutLinks } from './plain-text';

export async function apply(app: App, folder: Folder, choice: Choice): Promise<void> {
  const options = { folder: folder.workspace };
  const { run, candidate, files, result } = await app.server.call('review', choice, options);
  if (result.verdict === 'unsolved' && !(await confirmLoser(candidate, result.message))) return;
  // Another candidate of this run is taken back first.
  const rival = folder.state().applied;
  const replaced = rival?.run === run ? rival.paths : [];
  await saveEditors(folder.workspace, [...files.map(({ path }) => path), ...replaced]);

  const applied = await app.server.call('apply', { run, candidate }, options);
  folder.update({ applied });
  report(app, describeApplied(applied));

  const warning = untestedMerge(applied);
  if (warning && !app.sidebar.visible())
    void vscode.window.showWarningMessage(withoutLinks(warning));
}

async function confirmLoser(candidate: number, detail: string): Promise<boolean> {
  const pressed = await confirmInDialog({
    question: `Apply ${candidateName(candidate)}, which did not solve the task?`,
    detail,
    tone: 'warning',
    choices: ['Apply Anyway'],
  });
  return pressed !== null;
}

export async function undo(app: App, folder: Folder): Promise<void> {
  const options = { folder: folder.workspace };
  const last = await app.server.call('lastApplied', null, options);
  await saveEditors(folder.workspace, last?.paths ?? []);

  const undone = await app.server.call('undo', null, options);
  folder.update({ applied: await app.server.call('lastApplied', null, options) });
  report(app, `Undid the change to ${nameFiles(undone.paths)}.`);
}

function report({ log }: App, text: string): void {
  log.info(text);
  vscode.window.setStatusBarMessage(`GRPO: ${text}`, 5000);
}
