/** What the open editors hold, in the engine's terms. */
import { isAbsolute, relative, sep } from 'node:path';
import * as vscode from 'vscode';
import { ProblemError } from '../protocol/problem';
import type { Focus, UnsavedFile } from '../protocol/values';

export function unsavedFiles(folder: vscode.WorkspaceFolder): UnsavedFile[] {
  return dirtyDocuments(folder).map(({ path, document }) => ({ path, text: document.getText() }));
}

export function editorFocus(folder: vscode.WorkspaceFolder): Focus | undefined {
  const editor = vscode.window.activeTextEditor;
  const path = editor && pathIn(folder, editor.document.uri);
  if (!editor || !path) return undefined;

  const { start, end, isEmpty } = editor.selection;
  if (isEmpty) return { path };
  // A selection of whole lines ends at the start of the next one.
  const endLine = end.character === 0 ? end.line : end.line + 1;
  return { path, selection: { startLine: start.line + 1, endLine } };
}

/** Puts unsaved edits on disk, where the engine can merge them or stop rather than write under them. */
export async function saveEditors(
  folder: vscode.WorkspaceFolder,
  paths: readonly string[],
): Promise<void> {
  for (const { path, document } of dirtyDocuments(folder)) {
    if (!paths.includes(path) || (await document.save())) continue;
    throw new ProblemError({
      kind: 'conflict',
      message: `${path} has edits that could not be saved. Save or revert it, then try again.`,
    });
  }
}

export async function openFile(
  folder: vscode.WorkspaceFolder,
  { file, line = 1 }: { file: string; line?: number },
): Promise<void> {
  const start = new vscode.Position(Math.max(0, line - 1), 0);
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.joinPath(folder.uri, file), {
    selection: new vscode.Range(start, start),
  });
}

function dirtyDocuments(
  folder: vscode.WorkspaceFolder,
): { path: string; document: vscode.TextDocument }[] {
  return vscode.workspace.textDocuments.flatMap((document) => {
    const path = document.isDirty && pathIn(folder, document.uri);
    return path ? [{ path, document }] : [];
  });
}

export function pathIn(folder: vscode.WorkspaceFolder, uri: vscode.Uri): string | undefined {
  if (uri.scheme !== folder.uri.scheme) return undefined;
  const path = relative(folder.uri.fsPath, uri.fsPath);
  const parts = path.split(sep);
  return isAbsolute(path) || parts[0] === '..' ? undefined : parts.join('/');
}
