import type * as vscode from 'vscode';
import type { Folders } from './folders';
import type { Server } from './server';
import type { Sidebar } from './sidebar';

/** The parts of the running extension that actions work with. */
export interface App {
  readonly context: vscode.ExtensionContext;
  readonly log: vscode.LogOutputChannel;
  readonly server: Server;
  readonly folders: Folders;
  readonly sidebar: Sidebar;
}
