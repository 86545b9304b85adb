import type { Problem } from '../protocol/problem';
import type { Params } from '../protocol/server';
import type { App } from './app';
import type { Folder } from './folders';
import { runJob } from './job/job';
import { refusalOf } from './problems';
import { refreshLibrary } from './refresh';

export async function changeInstruction(
  app: App,
  folder: Folder,
  request: Params<'changeInstruction'>,
): Promise<void> {
  await app.server.call('changeInstruction', request, { folder: folder.workspace });
  await refreshLibrary(app, folder);
}

export function saveInstruction(
  app: App,
  folder: Folder,
  { id, text }: { id: string; text: string },
): Promise<Problem | null> {
  const saving = changeInstruction(app, folder, { id, change: { kind: 'edit', text } });
  return refusalOf(
    saving.then(() => null),
    app.log,
  );
}

export async function evolve(app: App, folder: Folder, request: Params<'evolve'>): Promise<void> {
  await runJob(app, folder, {
    kind: 'evolve',
    work: async (options) => ({
      kind: 'evolution',
      evolution: await app.server.call('evolve', request, options),
    }),
  });
}
