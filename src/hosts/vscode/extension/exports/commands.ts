import * as vscode from 'vscode';
import type { App } from '../app';
import { requireTrust, type Folder } from '../folders';
import type { Perform } from '../handlers';
import { exportLessons } from './export-lessons';
import { importRules } from './import-rules';
import type { Previews } from './preview';

export function registerExports(
  app: App,
  { previews, perform }: { readonly previews: Previews; readonly perform: Perform },
): vscode.Disposable {
  const register = (
    command: string,
    work: (folder: Folder, argument: unknown) => Promise<void>,
  ): vscode.Disposable =>
    vscode.commands.registerCommand(command, (argument: unknown) =>
      perform(async () => {
        requireTrust();
        await work(await app.folders.current(), argument);
      }),
    );

  return vscode.Disposable.from(
    register('grpo.export', (folder) => exportLessons(app, folder, { previews, perform })),
    register('grpo.import', (folder, argument) =>
      importRules(app, folder, { chooseFile: asksForFile(argument) }),
    ),
  );
}

function asksForFile(argument: unknown): boolean {
  return typeof argument === 'object' && argument !== null && 'chooseFile' in argument;
}
