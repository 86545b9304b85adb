/** Keeps the shown folder's state in step with the disk, for as long as the sidebar is in sight. */
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Params } from '../protocol/server';
import type { App } from './app';
import { pathIn } from './editors';
import type { Folder } from './folders';
import { reportInterruption } from './job/interruption';
import { problemOf } from './problems';

/** A pull or a branch switch changes many files in a burst. */
const SETTLE_MS = 150;

/** A solve in another process can be killed, which changes no file. */
const POLL_MS = 2000;

export function followFolders(app: App): vscode.Disposable {
  let followed: Folder | undefined;
  let watcher: vscode.Disposable | undefined;
  let timer: NodeJS.Timeout | undefined;
  let wasBusy = false;
  let isRefreshing = false;

  function refreshSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(() => void refreshAlone(), SETTLE_MS);
  }

  /** Practice writes faster than a large repository can be read, and reads must not pile up. */
  async function refreshAlone(): Promise<void> {
    if (isRefreshing) return refreshSoon();
    isRefreshing = true;
    if (followed) await refresh(app, followed);
    isRefreshing = false;
  }

  function follow(): void {
    const folder = app.sidebar.visible() ? app.folders.shown() : undefined;
    const busy = Boolean(folder?.controls);
    // A job's own writes should show even where the file watcher misses them.
    if (wasBusy && !busy) refreshSoon();
    wasBusy = busy;
    if (folder === followed) return;

    followed = folder;
    watcher?.dispose();
    watcher =
      folder &&
      vscode.Disposable.from(
        watchLibrary(folder.workspace, refreshSoon),
        watchApplied(folder, refreshSoon),
      );
    if (folder) void refresh(app, folder);
  }

  const poll = setInterval(() => {
    if (followed?.state().run?.status !== 'running') return;
    refreshRun(app, followed).catch((error) => problemOf(error, app.log));
  }, POLL_MS);

  return vscode.Disposable.from(
    app.sidebar.onDidChangeVisibility(follow),
    app.folders.onDidChange(follow),
    vscode.workspace.onDidGrantWorkspaceTrust(refreshSoon),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refreshSoon()),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('grpo') && refreshSoon(),
    ),
    new vscode.Disposable(() => {
      clearTimeout(timer);
      clearInterval(poll);
      watcher?.dispose();
    }),
  );
}

/** The latest read of each folder's library. An earlier one that ends later is dropped. */
const latestRead = new WeakMap<Folder, object>();

export async function refreshLibrary(app: App, folder: Folder): Promise<void> {
  const findStale = vscode.workspace.isTrusted;
  // The first snapshot of a large repository takes a while, and the list should not wait for it.
  if (findStale && folder.state().library.kind === 'loading')
    await readLibrary(app, folder, { findStale: false });
  await readLibrary(app, folder, { findStale });
}

async function readLibrary(app: App, folder: Folder, options: Params<'library'>): Promise<void> {
  const read = app.server.call('library', options, { folder: folder.workspace });
  latestRead.set(folder, read);
  try {
    const library = { kind: 'loaded', report: await read } as const;
    const isNews = !isDeepStrictEqual(library, folder.state().library);
    if (isNews && latestRead.get(folder) === read) folder.update({ library });
  } catch (error) {
    const problem = problemOf(error, app.log);
    if (problem) folder.update({ library: { kind: 'failed', problem } });
  }
}

async function refresh(app: App, folder: Folder): Promise<void> {
  const reads = [refreshLibrary, refreshModel];
  if (vscode.workspace.isTrusted) reads.push(refreshRun, refreshPractice);
  await Promise.all(
    reads.map((read) => read(app, folder).catch((error) => problemOf(error, app.log))),
  );
}

async function refreshModel({ server }: App, folder: Folder): Promise<void> {
  const { name, agent } = await server.call('model', null);
  folder.update({ model: name, agent });
}

/** Brings back the last run and its Undo after a reload, and finds those made in a terminal. */
async function refreshRun(app: App, folder: Folder): Promise<void> {
  const { server } = app;
  const options = { folder: folder.workspace };
  const before = folder.state();
  const [[latest], applied] = await Promise.all([
    server.call('runs', 1, options),
    server.call('lastApplied', null, options),
  ]);

  reportInterruption(app, folder, latest?.startedAt);
  const now = folder.state();
  if (now.applied === before.applied) folder.update({ applied });

  // After a solve that left no run, an older one would pass for its result.
  const isNew =
    latest &&
    latest.startedAt > (now.run?.startedAt ?? '') &&
    latest.startedAt >= (folder.lastSolve?.startedAt ?? '');
  // A run is saved at each step, from its start to what was learned.
  const isShown = now.run === before.run && latest?.run === now.run?.run;
  const hasGrown = isShown && !isDeepStrictEqual(latest, now.run);
  if (latest && (isNew || hasGrown) && now.job?.kind !== 'solve') folder.update({ run: latest });
}

const latestPracticeRead = new WeakMap<Folder, object>();

export async function refreshPractice({ server }: App, folder: Folder): Promise<void> {
  const read = server.call('practice', null, { folder: folder.workspace });
  latestPracticeRead.set(folder, read);
  const practice = await read;
  if (latestPracticeRead.get(folder) === read) folder.update({ practice });
}

function watchLibrary(folder: vscode.WorkspaceFolder, onChange: () => void): vscode.Disposable {
  // The folder itself is named too: when it is removed, its files get no events of their own.
  const pattern = new vscode.RelativePattern(folder, '{.grpo,.grpo/**}');
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  watcher.onDidCreate(onChange);
  // A lock is touched every few seconds for as long as it is held.
  watcher.onDidChange(({ path }) => path.includes('/.grpo/local/locks/') || onChange());
  watcher.onDidDelete(onChange);
  return watcher;
}

/** An applied change can be taken back with git, or in an editor. */
function watchApplied(folder: Folder, onChange: () => void): vscode.Disposable {
  function onFile(uri: vscode.Uri): void {
    const path = pathIn(folder.workspace, uri);
    if (path && folder.state().applied?.paths.includes(path)) onChange();
  }
  // A pattern that is only text listens to the editor's own watcher, and starts no other.
  const watcher = vscode.workspace.createFileSystemWatcher('**');
  watcher.onDidCreate(onFile);
  watcher.onDidChange(onFile);
  watcher.onDidDelete(onFile);
  return watcher;
}
