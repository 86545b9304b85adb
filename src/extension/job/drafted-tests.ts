/** Drafted tests as files that can be edited. They lie in the extension's storage, not in the tree. */
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { UnsavedFile } from '../../protocol/values';
import type { App } from '../app';

export interface Drafts {
  readonly open: (path: string) => Promise<void>;
  /** The files as their editors hold them, saved or not. */
  readonly read: () => Promise<UnsavedFile[]>;
  /** Removes the drafts, unless the user has edited them: that work is theirs to keep. */
  readonly close: () => Promise<void>;
}

export async function writeDrafts(
  { context, log }: App,
  files: readonly UnsavedFile[],
): Promise<Drafts> {
  const storage = context.storageUri ?? context.globalStorageUri;
  const folder = vscode.Uri.joinPath(storage, 'drafts', randomUUID().slice(0, 8));
  const uriOf = (path: string): vscode.Uri => vscode.Uri.joinPath(folder, path);
  const isDraft = (uri: vscode.Uri): boolean => uri.toString().startsWith(`${folder.toString()}/`);

  for (const { path, text } of files) {
    await vscode.workspace.fs.writeFile(uriOf(path), Buffer.from(text));
  }

  async function readOne({ path }: UnsavedFile): Promise<UnsavedFile> {
    return { path, text: (await vscode.workspace.openTextDocument(uriOf(path))).getText() };
  }
  const read: Drafts['read'] = () => Promise.all(files.map(readOne));

  async function close(): Promise<void> {
    for (const document of vscode.workspace.textDocuments) {
      if (document.isDirty && isDraft(document.uri)) await document.save();
    }
    const isEdited = (await read()).some(({ text }, index) => text !== files[index]?.text);
    if (isEdited) return log.info(`Your edited draft is kept in ${folder.fsPath}.`);

    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof vscode.TabInputText && isDraft(input.uri)),
    );
    await vscode.workspace.fs.delete(folder, { recursive: true });
  }

  return {
    open: async (path) =>
      void (await vscode.window.showTextDocument(uriOf(path), { preview: false })),
    read,
    close,
  };
}
