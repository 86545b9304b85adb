import * as vscode from 'vscode';
import type { Confirm } from '../protocol/confirmation';

const NOT_NOW = 'Not Now';

/**
 * Only for what the user has just asked for: it takes the keyboard, and a space presses its first
 * button. So that button never agrees.
 */
export const confirmInDialog: Confirm = async ({ question, detail, tone, choices }) => {
  const show =
    tone === 'info' ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  const safestFirst = choices.length > 1 ? choices.toReversed() : [NOT_NOW, ...choices];
  const pressed = await show(question, { modal: true, detail }, ...safestFirst);
  return choices.find((choice) => choice === pressed) ?? null;
};
