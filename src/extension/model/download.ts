import * as vscode from 'vscode';
import type { Download } from '../../protocol/values';

export async function confirmDownload({ what, bytes, folder }: Download): Promise<boolean> {
  const size = bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
  const answer = await vscode.window.showInformationMessage(
    `Download ${what} (${size})?`,
    { modal: true, detail: `This happens once. The files go to ${folder}.` },
    'Download',
  );
  return answer !== undefined;
}
