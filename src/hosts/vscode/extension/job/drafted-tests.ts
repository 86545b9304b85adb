/** Drafted tests as files that can be edited. They lie in the extension's storage, not in the tree. */
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { DraftToReview, UnsavedFile } from '../../protocol/values';
import type { App } from '../app';

export interface Drafts {
  readonly open: (path: string) => Promise<void>;
  /** Saves the files as their editors hold them, and returns that. */
  readonly save: () => Promise<UnsavedFile[]>;
  /** Removes the drafts if they hold nothing but this. Any other edit is the user's to keep. */
  readonly closeIfStill: (expendable: readonly UnsavedFile[]) => Promise<void>;
}

/** Puts the files in sight without taking the keyboard. Edits from before a reload are still in them. */
export async function showDrafts(
  { context, log }: App,
  { id, files }: DraftToReview,
): Promise<Drafts> {
  const storage = context.storageUri ?? context.globalStorageUri;
  const folder = vscode.Uri.joinPath(storage, 'drafts', id);
  const uriOf = (path: string): vscode.Uri => vscode.Uri.joinPath(folder, path);
  const isDraft = (uri: vscode.Uri): boolean => uri.toString().startsWith(`${folder.toString()}/`);
  const draftTabs = (): vscode.Tab[] =>
    vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input }) => input instanceof vscode.TabInputText && isDraft(input.uri));

  async function saveOne({ path }: UnsavedFile): Promise<UnsavedFile> {
    const document = await vscode.workspace.openTextDocument(uriOf(path));
    if (document.isDirty) await document.save();
    return { path, text: document.getText() };
  }
  const save: Drafts['save'] = () => Promise.all(files.map(saveOne));

  async function closeIfStill(expendable: readonly UnsavedFile[]): Promise<void> {
    const isEdited = (await save()).some(({ text }, index) => text !== expendable[index]?.text);
    if (isEdited) return log.info(`Your edited draft is kept in ${folder.fsPath}.`);

    const preserveFocus = true;
    await vscode.window.tabGroups.close(draftTabs(), preserveFocus);
    await vscode.workspace.fs.delete(folder, { recursive: true });
  }

  async function open(path: string): Promise<void> {
    const viewColumn = draftTabs()[0]?.group.viewColumn;
    await vscode.window.showTextDocument(uriOf(path), { viewColumn, preview: false });
  }

  for (const { path, text } of files) {
    if (existsSync(uriOf(path).fsPath)) continue;
    await vscode.workspace.fs.writeFile(uriOf(path), Buffer.from(text));
  }
  if (draftTabs().length === 0) {
    // In the group where the user is typing, it would get their keys even without taking the focus.
    const { activeTab } = vscode.window.tabGroups.activeTabGroup;
    const viewColumn = activeTab ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    const options = { viewColumn, preview: false, preserveFocus: true };
    for (const { path } of files.toReversed()) {
      await vscode.window.showTextDocument(uriOf(path), options);
    }
  }
  return { open, save, closeIfStill };
}
