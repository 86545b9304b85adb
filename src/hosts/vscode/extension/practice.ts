/** Practice on the repository's own tasks, the measurement of what it taught, and their report. */
import * as vscode from 'vscode';
import type { Audit, Evaluation, Training, TrainRequest } from '../protocol/values';
import type { App } from './app';
import type { Folder } from './folders';
import { notifyIfHidden, runJob } from './job/job';
import { problemOf } from './problems';
import { refreshPractice } from './refresh';
import type { CallOptions } from './server';

const REPORT_NAME = 'grpo-report.html';
const SHOW_PROGRESS = { button: 'Show Progress', tab: 'progress' } as const;

interface PracticeJob {
  readonly kind: 'practice' | 'measure' | 'audit';
  readonly call: (options: CallOptions) => Promise<Training | Evaluation | Audit>;
}

/** The engine takes up an unfinished training where it stopped. */
export function practice(app: App, folder: Folder, request: TrainRequest = {}): Promise<void> {
  return runAndShow(app, folder, {
    kind: 'practice',
    call: (options) => app.server.call('train', request, options),
  });
}

export function measure(app: App, folder: Folder): Promise<void> {
  return runAndShow(app, folder, {
    kind: 'measure',
    call: (options) => app.server.call('evaluate', {}, options),
  });
}

export async function runAndShow(
  app: App,
  folder: Folder,
  { kind, call }: PracticeJob,
): Promise<void> {
  await runJob(app, folder, {
    kind,
    async work(options) {
      // However it ends, what it saved is on screen by the time that the job is gone.
      const result = await call(options).finally(() =>
        refreshPractice(app, folder).catch((error) => problemOf(error, app.log)),
      );
      const { message, stoppedByCap, usage } = result;
      const caveats = 'caveats' in result ? result.caveats : [];
      void notifyIfHidden(app, [message, ...caveats].join(' '), SHOW_PROGRESS);

      const hasSpent = usage.inputTokens + usage.outputTokens > 0;
      if (stoppedByCap && !hasSpent) return { kind: 'capped', job: kind, reason: stoppedByCap };
      const { notices = [], remedies = [] } = folder.state().job ?? {};
      if (notices.length === 0) return null;
      // One whose every task failed has left no record to show its message.
      const said = hasSpent ? notices : [...notices, message];
      return { kind: 'notices', job: kind, notices: said, remedies };
    },
  });
}

export async function mineMore(app: App, folder: Folder): Promise<void> {
  await runJob(app, folder, {
    kind: 'mine',
    async work(options) {
      const { message, remedies } = await app.server.call('mineMore', null, options);
      void notifyIfHidden(app, message, SHOW_PROGRESS);
      return { kind: 'mined', job: 'mine', message, remedies };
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
