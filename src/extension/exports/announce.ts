import * as vscode from 'vscode';
import { withoutLinks } from '../plain-text';

/** Tells how a command went. The reasons for what it passed over go to the log, behind a button. */
export function announce(
  log: vscode.LogOutputChannel,
  {
    sentences,
    reasons,
  }: { readonly sentences: readonly string[]; readonly reasons: readonly string[] },
): void {
  const message = sentences.filter(Boolean).join(' ');
  for (const line of [message, ...reasons]) log.info(line);

  const buttons = reasons.length > 0 ? ['Show Why'] : [];
  void vscode.window
    .showInformationMessage(withoutLinks(message), ...buttons)
    .then((pressed) => pressed && log.show());
}
