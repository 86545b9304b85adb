import * as vscode from 'vscode';
import type { Confirm } from '../protocol/confirmation';

const NOT_NOW = 'Not Now';

/** Only for what the user has just asked for: it takes the keyboard, and a space presses its first button. */
export const confirmInDialog: Confirm = async ({ question, detail, tone, choices }) => {
  const options = { modal: true, detail };
  if (tone === 'info') {
    return (await vscode.window.showInformationMessage(question, options, ...choices)) ?? null;
  }
  const safestFirst = choices.length > 1 ? choices.toReversed() : [NOT_NOW, ...choices];
  const pressed = await vscode.window.showWarningMessage(question, options, ...safestFirst);
  return choices.find((choice) => choice === pressed) ?? null;
};
