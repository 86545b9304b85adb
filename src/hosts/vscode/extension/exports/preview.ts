/** What an export or an audit would change, in the editor's diff view. */
import * as vscode from 'vscode';
import type { ExportChange } from '../../protocol/values';

const SCHEME = 'grpo-export';

export interface Previews extends vscode.Disposable {
  /** Shows the changes for as long as `decide` takes. */
  readonly during: <Value>(
    subject: {
      readonly title: string;
      readonly folder: vscode.WorkspaceFolder;
      readonly changes: readonly Pick<ExportChange, 'path' | 'before' | 'after'>[];
    },
    decide: () => PromiseLike<Value>,
  ) => Promise<Value>;
}

export function createPreviews(): Previews {
  const texts = new Map<string, string>();
  let lastId = 0;

  const provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => texts.get(query) ?? '',
  });

  /** Each text has an address of its own, since the editor caches what it has loaded. */
  function uriOf(path: string, text: string | null): vscode.Uri | undefined {
    if (text === null) return undefined;
    const query = String(++lastId);
    texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query });
  }

  return {
    async during({ title, folder, changes }, decide) {
      const resources = changes.map(({ path, before, after }) => [
        vscode.Uri.joinPath(folder.uri, path),
        uriOf(path, before),
        uriOf(path, after),
      ]);
      await vscode.commands.executeCommand('vscode.changes', title, resources);
      try {
        return await decide();
      } finally {
        const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
        await vscode.window.tabGroups.close(tabs.filter(({ label }) => label.startsWith(title)));
        for (const uri of resources.flat()) texts.delete(uri?.query ?? '');
      }
    },
    dispose: () => void provider.dispose(),
  };
}
