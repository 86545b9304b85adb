/** The runs that this checkout has kept. They are large, so they are read only when asked for. */
import { ProblemError } from '../protocol/problem';
import type { RunSummary } from '../protocol/sidebar';
import type { App } from './app';
import type { Folder } from './folders';

export async function listRuns(app: App, folder: Folder, limit: number): Promise<RunSummary[]> {
  const runs = await app.server.call('runs', limit, { folder: folder.workspace });
  return runs.map(({ run, task, status, verdict, winner, startedAt }) => ({
    run,
    task,
    status,
    verdict,
    winner,
    startedAt,
  }));
}

export async function showRun(app: App, folder: Folder, id: string | null): Promise<void> {
  if (id === null || id === folder.state().run?.run) {
    folder.update({ earlierRun: null });
  } else {
    const runs = await app.server.call('runs', Number.MAX_SAFE_INTEGER, {
      folder: folder.workspace,
    });
    const earlierRun = runs.find(({ run }) => run === id);
    if (!earlierRun) {
      throw new ProblemError({
        kind: 'usage',
        message: 'That run is not kept here. A checkout keeps only its own latest solves.',
      });
    }
    folder.update({ earlierRun });
  }
  app.sidebar.show('solve');
}
