import * as vscode from 'vscode';
import { buttonsFor, type RemedyButton } from '../../protocol/buttons';
import type { Remedy } from '../../protocol/values';
import { withoutLinks } from '../plain-text';

export interface Announcement {
  readonly sentences: readonly string[];
  /** Why things were passed over. They go to the log, behind a button. */
  readonly reasons: readonly string[];
  readonly remedies?: readonly Remedy[];
}

const SHOW_WHY: RemedyButton = { title: 'Show Why', action: 'showLog' };

/** Tells how a command went, and gives the remedy's button if the user presses one. */
export async function announce(
  log: vscode.LogOutputChannel,
  { sentences, reasons, remedies = [] }: Announcement,
): Promise<RemedyButton | undefined> {
  const message = sentences.filter(Boolean).join(' ');
  for (const line of [message, ...reasons]) log.info(line);

  const buttons = [...buttonsFor(remedies), ...(reasons.length > 0 ? [SHOW_WHY] : [])];
  const pressed = await vscode.window.showInformationMessage(withoutLinks(message), ...buttons);
  return pressed === SHOW_WHY ? void log.show() : pressed;
}
