import * as vscode from 'vscode';
import type { Confirm } from '../protocol/confirmation';

/** Only for what the user has just asked for: it takes the keyboard, and a typed space would agree. */
export const confirmInDialog: Confirm = async ({ question, detail, tone, choices }) => {
  const { showInformationMessage, showWarningMessage } = vscode.window;
  const show = tone === 'warning' ? showWarningMessage : showInformationMessage;
  return (await show(question, { modal: true, detail }, ...choices)) ?? null;
};
