/** A fast start for a new library: lessons from history, and from the user's corrections. */
import * as vscode from 'vscode';
import type { SeedRequest } from '../protocol/values';
import type { App } from './app';
import type { Folder } from './folders';
import { notifyIfHidden, requireIdle, runJob } from './job/job';
import { withoutIcons } from './plain-text';
import { refreshLibrary } from './refresh';

export function seedFromHistory(app: App, folder: Folder): Promise<void> {
  return seed(app, folder, { from: 'history' });
}

/** No model sees a correction before the user has seen it in the list. */
export async function seedFromConversations(app: App, folder: Folder): Promise<void> {
  requireIdle(folder);
  const found = await app.server.call('newCorrections', null, { folder: folder.workspace });
  if (found.length === 0) return seed(app, folder, { from: 'conversations', only: [] });

  const items = found.map(({ id, agent, after, text }) => ({
    id,
    label: withoutIcons(text),
    description: agent,
    detail: withoutIcons(after && `After: ${after}`),
    picked: true,
  }));
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Learn from My Corrections to Other Agents',
    placeHolder: 'Choose what your model may read. Only the lessons are committed.',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  if (!picked?.length) return;
  await seed(app, folder, { from: 'conversations', only: picked.map(({ id }) => id) });
}

function seed(app: App, folder: Folder, request: SeedRequest): Promise<void> {
  return runJob(app, folder, {
    kind: 'seed',
    async work(options) {
      const { message } = await app.server
        .call('seedLessons', request, options)
        .finally(() => refreshLibrary(app, folder));
      void notifyIfHidden(app, message, { button: 'Show Lessons', tab: 'lessons' });
      return { kind: 'mined', job: 'seed', message, remedies: [] };
    },
  });
}
