/** Practice on the repository's own tasks, the measurement of what it taught, and their report. */
import * as vscode from 'vscode';
import type { Practice, TrainRequest } from '../protocol/values';
import type { App } from './app';
import type { Folder } from './folders';
import { notifyIfHidden, runJob } from './job/job';

const REPORT_NAME = 'grpo-report.html';
const SHOW_PROGRESS = { button: 'Show Progress', tab: 'progress' } as const;

/** The engine takes up an unfinished training where it stopped. */
export async function practice(
  app: App,
  folder: Folder,
  request: TrainRequest = {},
): Promise<void> {
  await runJob(app, folder, {
    kind: 'practice',
    onEvent(event) {
      if (event.type === 'training') record(folder, { training: event.training });
    },
    async work(options) {
      const training = await app.server.call('train', request, options);
      record(folder, { training });
      void notifyIfHidden(app, training.message, SHOW_PROGRESS);
      return null;
    },
  });
}

export async function measure(app: App, folder: Folder): Promise<void> {
  await runJob(app, folder, {
    kind: 'measure',
    onEvent(event) {
      if (event.type === 'evaluation') record(folder, { evaluation: event.evaluation });
    },
    async work(options) {
      const evaluation = await app.server.call('evaluate', {}, options);
      record(folder, { evaluation });
      void notifyIfHidden(
        app,
        [evaluation.message, ...evaluation.caveats].join(' '),
        SHOW_PROGRESS,
      );
      return null;
    },
  });
}

export async function mineMore(app: App, folder: Folder): Promise<void> {
  await runJob(app, folder, {
    kind: 'mine',
    async work(options) {
      const message = await app.server.call('mineMore', null, options);
      void notifyIfHidden(app, message, SHOW_PROGRESS);
      return { kind: 'mined', job: 'mine', message };
    },
  });
}

export async function openReport({ server }: App, { workspace }: Folder): Promise<void> {
  const page = await server.call('practiceReport', null, { folder: workspace });
  const { webview } = vscode.window.createWebviewPanel(
    'grpo.report',
    `GRPO Report: ${workspace.name}`,
    vscode.ViewColumn.Active,
    { enableScripts: false, enableFindWidget: true, localResourceRoots: [] },
  );
  webview.html = page;
}

export async function saveReport({ server }: App, { workspace }: Folder): Promise<void> {
  const page = await server.call('practiceReport', null, { folder: workspace });
  const target = await vscode.window.showSaveDialog({
    title: 'Save the Report',
    defaultUri: vscode.Uri.joinPath(workspace.uri, REPORT_NAME),
    filters: { HTML: ['html'] },
  });
  if (target) await vscode.workspace.fs.writeFile(target, Buffer.from(page));
}

function record(folder: Folder, latest: Partial<Practice>): void {
  folder.update({ practice: { ...folder.state().practice, ...latest } });
}
