/** Hosts the webview: sends it the state, and carries out the actions that it sends back. */
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { FromSidebar, SidebarState, Tab, ToSidebar } from '../protocol/sidebar';
import { WAITING_FOR } from '../protocol/wording';
import type { Folders } from './folders';
import type { Perform } from './handlers';

export interface Sidebar {
  readonly register: (perform: Perform) => vscode.Disposable;
  readonly show: (tab: Tab) => void;
  readonly visible: () => boolean;
  readonly onDidChangeVisibility: vscode.Event<void>;
}

const VIEW = 'grpo.sidebar';

/** Streaming candidates change the state far more often than an eye can follow. */
const FRAME_MS = 50;

export function createSidebar(context: vscode.ExtensionContext, folders: Folders): Sidebar {
  const visibilityChanged = new vscode.EventEmitter<void>();
  let view: vscode.WebviewView | undefined;
  /** What the page holds. A hidden page is thrown away, and holds nothing. */
  let sent: SidebarState | undefined;
  let wantedTab: Tab | undefined;
  let timer: NodeJS.Timeout | undefined;

  const post = (message: ToSidebar): void => void view?.webview.postMessage(message);

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    const state = folders.state();
    if (view) view.badge = badgeFor(state);
    if (!sent) return;

    const sameFolder = sent.folder?.uri === state.folder?.uri;
    post(sameFolder ? { type: 'change', change: changes(sent, state) } : { type: 'state', state });
    sent = state;
    if (wantedTab) post({ type: 'show', tab: wantedTab });
    wantedTab = undefined;
  }

  async function receive(message: FromSidebar, perform: Perform): Promise<void> {
    if (message.type === 'ready') {
      sent = folders.state();
      post({ type: 'state', state: sent });
      return flush();
    }
    const result = await perform((actions) => {
      const action = actions[message.name] as (...args: unknown[]) => PromiseLike<unknown>;
      return action(...message.args);
    });
    flush();
    post({ type: 'done', id: message.id, result });
  }

  function resolve(resolved: vscode.WebviewView, perform: Perform): void {
    const assets = vscode.Uri.joinPath(context.extensionUri, 'dist', 'webview');
    const onVisibility = (): void => {
      if (!view?.visible) sent = undefined;
      visibilityChanged.fire();
    };

    view = resolved;
    view.webview.options = { enableScripts: true, localResourceRoots: [assets] };
    view.webview.html = sidebarPage(view.webview, assets);
    view.webview.onDidReceiveMessage((message: FromSidebar) => receive(message, perform));
    view.onDidChangeVisibility(onVisibility);
    view.onDidDispose(() => {
      view = undefined;
      onVisibility();
    });
    onVisibility();
  }

  return {
    register: (perform) =>
      vscode.Disposable.from(
        vscode.window.registerWebviewViewProvider(VIEW, {
          resolveWebviewView: (resolved) => resolve(resolved, perform),
        }),
        folders.onDidChange(() => (timer ??= setTimeout(flush, FRAME_MS))),
        visibilityChanged,
      ),
    show(tab) {
      wantedTab = tab;
      flush();
      if (!view?.visible) void vscode.commands.executeCommand(`${VIEW}.focus`);
    },
    visible: () => view?.visible ?? false,
    onDidChangeVisibility: visibilityChanged.event,
  };
}

function changes(before: SidebarState, after: SidebarState): Partial<SidebarState> {
  const entries = Object.entries(after);
  return Object.fromEntries(
    entries.filter(([key, value]) => value !== before[key as keyof SidebarState]),
  );
}

function badgeFor({ job }: SidebarState): vscode.ViewBadge {
  // A count of 0 hides the badge. Setting it to `undefined` leaves the last one showing.
  return job?.question
    ? { value: 1, tooltip: WAITING_FOR[job.question.kind] }
    : { value: 0, tooltip: '' };
}

/** The page holds no data. It may run our one script and load our styles and font, and no more. */
function sidebarPage(webview: vscode.Webview, assets: vscode.Uri): string {
  const address = (name: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
  ].join('; ');

  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>GRPO Lessons</title>
    <link rel="stylesheet" href="${address('main.css')}" />
  </head>
  <body>
    <main></main>
    <script nonce="${nonce}" src="${address('main.js')}"></script>
  </body>
</html>`;
}
