import * as vscode from 'vscode';
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  TransportKind,
} from 'vscode-languageclient/node';
import { WORKSPACE, type WorkspaceView } from '../protocol/language';
import { proxyEnvironment } from './settings';

interface ClientOptions {
  readonly context: vscode.ExtensionContext;
  readonly log: vscode.LogOutputChannel;
  readonly onClosed: () => void;
}

export function createClient({ context, log, onClosed }: ClientOptions): LanguageClient {
  const server = {
    module: context.asAbsolutePath('dist/server.js'),
    transport: TransportKind.ipc,
    // The default is the first workspace folder, which may be untrusted.
    options: { cwd: context.extensionPath, env: proxyEnvironment() },
  };

  // The folder itself is named too: when it is removed, its files get no events of their own.
  const watcher = vscode.workspace.createFileSystemWatcher('**/{.grpo,.grpo/**}');

  const client = new LanguageClient('grpo', 'GRPO Lessons', server, {
    documentSelector: [{ scheme: 'file' }],
    synchronize: { fileEvents: watcher },
    initializationOptions: workspaceView,
    outputChannel: log,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    errorHandler: {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      // The owner starts a new client, and an interrupted call reports the crash itself.
      closed() {
        listeners.dispose();
        onClosed();
        return { action: CloseAction.DoNotRestart, handled: true };
      },
    },
  });

  const tell = (): void => void client.sendNotification(WORKSPACE, workspaceView());
  const listeners = vscode.Disposable.from(
    watcher,
    vscode.workspace.onDidGrantWorkspaceTrust(tell),
    vscode.workspace.onDidChangeWorkspaceFolders(tell),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('grpo.editor') && tell(),
    ),
  );
  context.subscriptions.push(listeners);
  return client;
}

function workspaceView(): WorkspaceView {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => ({
    uri: uri.toString(),
    root: uri.fsPath,
    lessonLens: vscode.workspace.getConfiguration('grpo', uri).get('editor.lessonLens') !== false,
  }));
  return { trusted: vscode.workspace.isTrusted, folders };
}
