import * as vscode from 'vscode';
import type { SidebarState } from '../protocol/sidebar';
import { createPerform } from './actions';
import type { App } from './app';
import { registerAudit } from './audit';
import { registerCommands } from './commands';
import { registerExports } from './exports/commands';
import { createPreviews } from './exports/preview';
import { createFolders } from './folders';
import { registerStatusItem } from './job/status-item';
import { registerLanguage } from './language';
import { registerMcp } from './mcp';
import { followFolders } from './refresh';
import { registerReviewDocuments } from './review';
import { createServer, type Server } from './server';
import { createSidebar } from './sidebar';
import { registerWalkthrough } from './walkthrough/walkthrough';

/** What other extensions, and the tests, can see. */
export interface Api {
  state(): SidebarState;
  serverProcessId(): number | undefined;
}

let server: Server | undefined;

/** Only registers things: no process starts until the user asks, or edits in a folder with `.grpo/`. */
export function activate(context: vscode.ExtensionContext): Api {
  const log = vscode.window.createOutputChannel('GRPO Lessons', { log: true });
  const folders = createFolders(context);
  const sidebar = createSidebar(context, folders);
  server = createServer(context, log);

  const app: App = { context, log, server, folders, sidebar };
  const perform = createPerform(app);
  const previews = createPreviews();

  context.subscriptions.push(
    sidebar.register(perform),
    registerCommands(app, perform),
    registerReviewDocuments(app),
    previews,
    registerExports(app, { previews, perform }),
    registerAudit(app, { previews, perform }),
    registerMcp(app),
    registerLanguage(app, perform),
    registerStatusItem(app),
    registerWalkthrough(app, perform),
    followFolders(app),
    log,
  );
  return { state: folders.state, serverProcessId: server.processId };
}

/** The server cancels what is under way, and ends the test processes, before it exits. */
export async function deactivate(): Promise<void> {
  await server?.stop();
}
