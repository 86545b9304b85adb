/** The language features: it keeps the open documents and folders, and says when to look again. */
import {
  TextDocuments,
  TextDocumentSyncKind,
  type Connection,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { TestRun } from '../../../../testing/test-run';
import { mayHoldExport } from '../../../../workspace/export-paths';
import { WORKSPACE, type WorkspaceView } from '../../protocol/language';
import type { Call, CallName } from '../../protocol/server';
import { auditHints } from './audit';
import { ACTION_KINDS, codeActions } from './code-actions';
import { diagnose } from './diagnostics';
import { seenBaselineOf } from './failures';
import { openFolder, pathIn, type Folder } from './folder';
import { hover } from './hover';
import { lenses } from './lenses';
import { kindOf, type OpenFile } from './open-file';

export interface Language {
  readonly sawBaseline: (call: Call, run: TestRun) => void;
  readonly sawCall: (call: Call) => void;
}

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  codeLensProvider: {},
  inlayHintProvider: true,
  codeActionProvider: { codeActionKinds: ACTION_KINDS },
};

/** Keys come in bursts, and so do the files of a pull. */
const SETTLE_MS = 200;

/** These change what the lenses show, and the file watcher may not tell. */
const CHANGING_CALLS: readonly CallName[] = ['solve', 'apply', 'undo', 'audit'];

/** Locks, scratch files and episodes change all through a run, and show nowhere. */
const UNSEEN = /^\.grpo\/local\/(?!runs\/|evidence\/|audit\.json)/;

export function serveLanguage(connection: Connection): Language {
  const documents = new TextDocuments(TextDocument);
  const timers = new Map<string, NodeJS.Timeout>();
  let folders: Folder[] = [];
  let trusted = false;

  function see(view: WorkspaceView): void {
    trusted = view.trusted;
    folders = view.folders
      .map((one) => Object.assign(folderAt(one.root) ?? openFolder(one), { view: one }))
      // Of nested folders, the inner one holds a file.
      .sort((a, b) => b.view.uri.length - a.view.uri.length);
  }

  const folderAt = (root: string | null): Folder | undefined =>
    folders.find(({ view }) => view.root === root);

  function placeOf(uri: string): Pick<OpenFile, 'folder' | 'path'> | undefined {
    const places = folders.map((folder) => ({ folder, path: pathIn(folder, uri) ?? '' }));
    return places.find(({ path }) => path !== '');
  }

  function fileAt(uri: string): OpenFile | undefined {
    const [document, place] = [documents.get(uri), placeOf(uri)];
    if (!document || !place) return undefined;
    return { ...place, document, text: document.getText(), kind: kindOf(place.path), trusted };
  }

  function soon(key: string, work: () => Promise<void>): void {
    clearTimeout(timers.get(key));
    const run = (): void => {
      timers.delete(key);
      work().catch(console.error);
    };
    timers.set(key, setTimeout(run, SETTLE_MS));
  }

  const latest = new Map<string, Promise<unknown>>();

  function diagnoseSoon({ uri }: TextDocument): void {
    if (!uri.includes('/.grpo/') && !mayHoldExport(uri)) return;
    soon(uri, async () => {
      const file = fileAt(uri);
      const diagnosing = file ? diagnose(file) : Promise.resolve([]);
      latest.set(uri, diagnosing);
      const diagnostics = await diagnosing;
      // A look that had to take a snapshot can end after a later one.
      if (latest.get(uri) !== diagnosing) return;
      latest.delete(uri);
      await connection.sendDiagnostics({ uri, diagnostics });
    });
  }

  function lookAgain(folder: Folder | undefined): void {
    folder?.forget();
    documents.all().forEach(diagnoseSoon);
    soon('lenses', () => connection.sendRequest('workspace/codeLens/refresh'));
    soon('hints', () => connection.languages.inlayHint.refresh());
  }

  function changedOnDisk(uri: string): void {
    const place = placeOf(uri);
    if (place && !UNSEEN.test(place.path)) lookAgain(place.folder);
  }

  connection.onInitialize(({ initializationOptions }) => {
    see(initializationOptions as WorkspaceView);
    return { capabilities: CAPABILITIES };
  });
  connection.onNotification(WORKSPACE, (view: WorkspaceView) => {
    see(view);
    lookAgain(undefined);
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri } of changes) changedOnDisk(uri);
  });

  documents.onDidChangeContent(({ document }) => diagnoseSoon(document));
  documents.onDidClose(({ document }) => diagnoseSoon(document));
  // A saved source file can make a lesson stale, or bring back what it names.
  documents.onDidSave(({ document }) => changedOnDisk(document.uri));
  documents.listen(connection);

  connection.onHover(({ textDocument }) => {
    const file = fileAt(textDocument.uri);
    return file && hover(file);
  });
  connection.onCodeLens(({ textDocument }) => {
    const file = fileAt(textDocument.uri);
    return file && lenses(file);
  });
  connection.languages.inlayHint.on(async ({ textDocument, range }) => {
    const file = fileAt(textDocument.uri);
    const hints = file ? await auditHints(file) : [];
    return hints.filter(
      ({ position: { line } }) => line >= range.start.line && line <= range.end.line,
    );
  });
  connection.onCodeAction((params) => {
    const file = fileAt(params.textDocument.uri);
    return file && codeActions(file, params);
  });

  return {
    sawBaseline({ root }, run) {
      const folder = folderAt(root);
      if (!folder) return;
      seenBaselineOf(folder, run).then((seenBaseline) => {
        folder.seenBaseline = seenBaseline;
        lookAgain(folder);
      }, console.error);
    },
    sawCall({ name, root }) {
      if (CHANGING_CALLS.includes(name)) lookAgain(folderAt(root));
    },
  };
}
