/** The audit of a rule file, and the review of what it proposes. */
import * as vscode from 'vscode';
import { REVIEW_AUDIT } from '../protocol/language';
import type { Proposal } from '../protocol/values';
import { nameFiles } from '../protocol/wording';
import type { App } from './app';
import { editorFocus, openFile, pathIn, saveEditors, unsavedFiles } from './editors';
import type { Previews } from './exports/preview';
import { requireTrust, type Folder } from './folders';
import type { Perform } from './handlers';
import { requireIdle } from './job/job';
import { withoutIcons, withoutLinks } from './plain-text';
import { runAndShow } from './practice';
import { refreshPractice } from './refresh';

export function registerAudit(
  app: App,
  { previews, perform }: { readonly previews: Previews; readonly perform: Perform },
): vscode.Disposable {
  const { registerCommand } = vscode.commands;
  return vscode.Disposable.from(
    registerCommand('grpo.audit', (uri: unknown) =>
      perform(async () => {
        const folder = await app.folders.followEditor();
        const named = uri instanceof vscode.Uri ? pathIn(folder.workspace, uri) : undefined;
        await audit(app, folder, named);
      }),
    ),
    registerCommand(REVIEW_AUDIT, () =>
      perform(async () => review(app, await app.folders.followEditor(), previews)),
    ),
  );
}

/** The engine takes up an unfinished audit where it stopped. */
export async function audit(app: App, folder: Folder, named?: string): Promise<void> {
  requireIdle(folder);
  const { workspace } = folder;
  const choice = named === undefined ? await chooseFile(app, folder) : { file: named };
  if (!choice) return;

  if (choice.file !== undefined) await saveEditors(workspace, [choice.file]);
  await runAndShow(app, folder, {
    kind: 'audit',
    async call(options) {
      const result = await app.server.call('audit', choice, options);
      if (result.whole) await openFile(workspace, { file: result.ruleFile });
      return result;
    },
  });
}

/** With no file to choose, the engine says what it looked for. */
async function chooseFile(app: App, { workspace }: Folder): Promise<{ file?: string } | undefined> {
  const found = await app.server.call('ruleFiles', null, { folder: workspace });
  const open = editorFocus(workspace)?.path ?? '';
  if (found.includes(open)) return { file: open };

  const files = /\.mdc?$/.test(open) ? [...found, open] : found;
  if (files.length === found.length && files.length <= 1) return { file: files[0] };
  const picked = await vscode.window.showQuickPick(
    files.map((file) => ({ label: withoutIcons(file), file })),
    { placeHolder: 'Which file holds the rules to audit? You will see the cost first.' },
  );
  return picked && { file: picked.file };
}

async function review(app: App, folder: Folder, previews: Previews): Promise<void> {
  requireTrust();
  const { workspace } = folder;
  const options = { folder: workspace };
  const latest = async (): Promise<Proposal | undefined> =>
    (await app.server.call('practice', null, options)).audit?.proposal ?? undefined;

  let proposal = await latest();
  const paths = proposal?.changes.map(({ path }) => path) ?? [];
  // The diff is made from the disk, and must show what will really be written.
  if (unsavedFiles(workspace).some(({ path }) => paths.includes(path))) {
    const question = `${nameFiles(paths)} must be saved before the diff can be shown.`;
    if (!(await vscode.window.showWarningMessage(withoutLinks(question), 'Save'))) return;
    await saveEditors(workspace, paths);
    proposal = await latest();
  }
  if (!proposal) return void vscode.window.showInformationMessage('No audit proposes a change.');

  const { summary, changes, diff } = proposal;
  const apply = { label: 'Apply', description: summary };
  const picked = await previews.during(
    { title: 'GRPO: Proposed Diff', folder: workspace, changes },
    () =>
      vscode.window.showQuickPick([apply, { label: 'Cancel' }], {
        placeHolder: 'Write the changes shown below?',
        ignoreFocusOut: true,
      }),
  );
  // The diff may have taken the file's tab.
  const [first] = changes;
  if (first?.before) await openFile(workspace, { file: first.path });
  if (picked !== apply) return;

  await saveEditors(workspace, paths);
  await app.server.call('applyAudit', { previewed: diff }, options);
  await refreshPractice(app, folder);
}
