/** Drafted tests as files that can be edited. They lie in the extension's storage, not in the tree. */
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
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
  const originalOf = (path: string): vscode.Uri => vscode.Uri.joinPath(folder, '.before', path);
  const isDraft = (uri: vscode.Uri): boolean => uri.toString().startsWith(`${folder.toString()}/`);
  const draftTabs = (): vscode.Tab[] =>
    vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input }) =>
        input instanceof vscode.TabInputTextDiff
          ? isDraft(input.modified)
          : input instanceof vscode.TabInputText && isDraft(input.uri),
      );

  async function saveOne({ path }: UnsavedFile): Promise<UnsavedFile> {
    const document = await vscode.workspace.openTextDocument(uriOf(path));
    if (document.isDirty) await document.save();
    return { path, text: document.getText() };
  }
  const save: Drafts['save'] = () => Promise.all(files.map(saveOne));

  async function closeIfStill(expendable: readonly UnsavedFile[]): Promise<void> {
    const isEdited = (await save()).some(
      ({ text }, index) => text !== expendable[index]?.text.replace(/^\uFEFF/, ''),
    );
    if (isEdited) return log.info(`Your edited draft is kept in ${folder.fsPath}.`);

    const preserveFocus = true;
    await vscode.window.tabGroups.close(draftTabs(), preserveFocus);
    await vscode.workspace.fs.delete(folder, { recursive: true });
  }

  /** Tests that are added to an old file are shown as a diff, whose right side can be edited. */
  async function show(path: string, options: vscode.TextDocumentShowOptions): Promise<void> {
    const isNew = files.find((file) => file.path === path)?.before === undefined;
    const title = `${posix.basename(path)} (drafted tests)`;
    await (isNew
      ? vscode.window.showTextDocument(uriOf(path), options)
      : vscode.commands.executeCommand(
          'vscode.diff',
          originalOf(path),
          uriOf(path),
          title,
          options,
        ));
  }
  const open: Drafts['open'] = (path) =>
    show(path, { viewColumn: draftTabs()[0]?.group.viewColumn, preview: false });

  for (const { path, text, before } of files) {
    if (existsSync(uriOf(path).fsPath)) continue;
    if (before !== undefined)
      await vscode.workspace.fs.writeFile(originalOf(path), Buffer.from(before));
    await vscode.workspace.fs.writeFile(uriOf(path), Buffer.from(text));
  }
  if (draftTabs().length === 0) {
    // In the group where the user is typing, it would get their keys even without taking the focus.
    const { activeTab } = vscode.window.tabGroups.activeTabGroup;
    const viewColumn = activeTab ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    const options = { viewColumn, preview: false, preserveFocus: true };
    for (const { path } of files.toReversed()) await show(path, options);
  }
  return { open, save, closeIfStill };
}
