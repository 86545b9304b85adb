/** The extension's end of the language features, which the server provides. */
import * as vscode from 'vscode';
import { SHOW_LESSONS, SOLVE_SELECTION, type LessonLink } from '../protocol/language';
import type { App } from './app';
import { editorFocus } from './editors';
import type { Perform } from './handlers';
import { withoutIcons } from './plain-text';
import { askForTask, solve } from './solve';

/** Named by `jsonValidation` in package.json. */
const SCHEMA_SCHEME = 'grpo-schema';

export function registerLanguage(app: App, perform: Perform): vscode.Disposable {
  const { server } = app;

  async function wakeFor(editors: readonly vscode.TextEditor[]): Promise<void> {
    if (server.processId() !== undefined) return;
    const folders = editors.flatMap(
      ({ document }) => vscode.workspace.getWorkspaceFolder(document.uri) ?? [],
    );
    if ((await Promise.all(folders.map(hasLibrary))).includes(true)) server.wake();
  }

  void wakeFor(vscode.window.visibleTextEditors);
  return vscode.Disposable.from(
    vscode.window.onDidChangeVisibleTextEditors(wakeFor),
    vscode.commands.registerCommand(SHOW_LESSONS, showLessons),
    vscode.commands.registerCommand(SOLVE_SELECTION, () => perform(() => solveSelection(app))),
    vscode.workspace.registerTextDocumentContentProvider(SCHEMA_SCHEME, {
      provideTextDocumentContent: () => server.call('configSchema', null),
    }),
  );
}

function hasLibrary({ uri }: vscode.WorkspaceFolder): Thenable<boolean> {
  return vscode.workspace.fs.stat(vscode.Uri.joinPath(uri, '.grpo')).then(
    () => true,
    () => false,
  );
}

/** The task names the lines, or the model could not tell what "this" in it means. */
async function solveSelection(app: App): Promise<void> {
  const folder = await app.folders.followEditor();
  const { path, selection } = editorFocus(folder.workspace) ?? {};
  const { task } = await askForTask(folder);
  if (!selection) return solve(app, folder, { task });

  const { startLine, endLine } = selection;
  const lines = startLine === endLine ? startLine : `${startLine}-${endLine}`;
  await solve(app, folder, { task: `${task.trim()} (${path}:${lines})` });
}

async function showLessons(links: readonly LessonLink[] = []): Promise<void> {
  const items = links.map(({ uri, text, summary }) => ({
    label: withoutIcons(text.replace(/\s+/g, ' ')),
    detail: summary,
    uri,
  }));
  const placeHolder = 'Lessons that name this file. Pick one to open it';
  const picked = await vscode.window.showQuickPick(items, { placeHolder });
  if (picked) await vscode.window.showTextDocument(vscode.Uri.parse(picked.uri));
}
