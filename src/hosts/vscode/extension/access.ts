/** The questions about what a repository's tests get of the user's. The server remembers the answers. */
import * as vscode from 'vscode';
import { askForAccess } from './access-dialog';
import type { App } from './app';
import { confirmInDialog } from './dialog';
import type { Folder } from './folders';

/** Shows the remembered answers, to be revoked or given anew. */
export async function reviewAccess({ server, log }: App, { workspace }: Folder): Promise<void> {
  const answers = await server.call('grants', null, { folder: workspace });
  if (answers.length > 0) {
    const pressed = await vscode.window.showInformationMessage(
      `Your answers for the tests of ${workspace.name}`,
      { modal: true, detail: answers.join('\n') },
      'Answer Again…',
      'Revoke',
    );
    if (!pressed) return;
    await server.call('revokeGrants', null, { folder: workspace });
    log.info(`Your answers for the tests of ${workspace.name} are forgotten.`);
    if (pressed === 'Revoke') return;
  }

  let wasAsked = false;
  await server.call('confirmTests', null, {
    folder: workspace,
    answers: {
      // Nothing runs, so the command needs no leave.
      allowTests: () => Promise.resolve(true),
      grantAccess(question) {
        wasAsked = true;
        return askForAccess(question, confirmInDialog);
      },
    },
  });
  if (!wasAsked) void vscode.window.showInformationMessage('There is nothing to grant.');
}
