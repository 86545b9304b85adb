import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { FoundRule } from '../../protocol/values';
import { count, nameFiles } from '../../protocol/wording';
import type { App } from '../app';
import { unsavedFiles } from '../editors';
import type { Folder } from '../folders';
import { withoutIcons } from '../plain-text';
import { refreshLibrary } from '../refresh';
import { announce } from './announce';

type Item = vscode.QuickPickItem & { readonly lesson?: string };

export async function importRules(
  app: App,
  folder: Folder,
  { chooseFile }: { readonly chooseFile: boolean },
): Promise<void> {
  const file = chooseFile ? await askForFile(folder.workspace) : undefined;
  if (chooseFile && file === undefined) return;

  const options = { folder: folder.workspace };
  const unsaved = unsavedFiles(folder.workspace);
  const found = await app.server.call('importRules', { file, listOnly: true, unsaved }, options);

  const items = itemsOf(found.rules);
  if (items.length === 0) {
    return report(app, `Found no new rule in ${nameFiles(found.files)}.`, found.rules);
  }
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Import Rules as Lessons',
    placeHolder: 'Choose rules to put on trial. Your files are not edited.',
    canPickMany: true,
    matchOnDescription: true,
    ignoreFocusOut: true,
  });
  if (!picked?.length) return;

  const lessons = picked.flatMap(({ lesson }) => lesson ?? []);
  const { rules, notes } = await app.server.call(
    'importRules',
    { file, lessons, unsaved },
    options,
  );
  await refreshLibrary(app, folder);
  const added = rules.filter(({ outcome }) => outcome === 'new');
  report(app, [`Put ${count(added.length, 'rule')} on trial.`, ...notes].join(' '), [
    ...found.rules,
    ...rules,
  ]);
}

async function askForFile(workspace: vscode.WorkspaceFolder): Promise<string | undefined> {
  const [picked] =
    (await vscode.window.showOpenDialog({
      title: 'Import Rules from a File',
      defaultUri: workspace.uri,
      filters: { Markdown: ['md', 'mdc'] },
    })) ?? [];
  return picked && posix.relative(workspace.uri.path, picked.path);
}

function itemsOf(rules: readonly FoundRule[]): Item[] {
  const fresh = rules.flatMap((rule) => (rule.outcome === 'new' ? [rule] : []));
  return fresh.flatMap(({ file, line, text, paths, lesson }, at): Item[] => {
    const item = {
      label: withoutIcons(text),
      description: withoutIcons([`${file}:${line}`, ...paths].join(' · ')),
      lesson,
    };
    const startsFile = fresh[at - 1]?.file !== file;
    return startsFile && at > 0
      ? [{ label: '', kind: vscode.QuickPickItemKind.Separator }, item]
      : [item];
  });
}

function report({ log }: App, message: string, rules: readonly FoundRule[]): void {
  const skipped = rules.flatMap((rule) =>
    rule.outcome === 'skipped' ? [`${rule.file}:${rule.line} was skipped: ${rule.reason}.`] : [],
  );
  const omission = skipped.length > 0 ? `Skipped ${count(skipped.length, 'bullet')}.` : '';
  void announce(log, { sentences: [message, omission], reasons: skipped });
}
