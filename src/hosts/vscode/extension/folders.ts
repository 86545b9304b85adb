/** The state of each workspace folder, and which of them the sidebar shows. */
import * as vscode from 'vscode';
import { NO_FOLDER, ProblemError, UNTRUSTED } from '../protocol/problem';
import {
  EMPTY_FOLDER_STATE,
  type FolderState,
  type SidebarState,
  type TaskRequest,
} from '../protocol/sidebar';

export interface Folder {
  readonly workspace: vscode.WorkspaceFolder;
  readonly state: () => FolderState;
  readonly update: (change: Partial<FolderState>) => void;
  /** The handles of the job under way. */
  controls?: JobControls;
  /** The latest solve that this window started, or found interrupted. */
  lastSolve?: StartedSolve;
}

export interface StartedSolve extends TaskRequest {
  readonly startedAt: string;
}

interface JobControls {
  readonly cancel: () => void;
  readonly replies: () => Replies;
}

export interface Folders {
  readonly onDidChange: vscode.Event<void>;
  readonly state: () => SidebarState;
  readonly all: () => readonly Folder[];
  readonly show: (workspace: vscode.WorkspaceFolder) => Folder;
  readonly shown: () => Folder | undefined;
  /** The folder that the sidebar shows, to act on. Asks when there is none yet. */
  readonly current: () => Promise<Folder>;
  /** Turns to the active editor's folder for new work, or asks. */
  readonly followEditor: () => Promise<Folder>;
  readonly pick: () => Promise<Folder>;
}

const SHOWN = 'shownFolder';

export function createFolders(context: vscode.ExtensionContext): Folders {
  const changed = new vscode.EventEmitter<void>();
  const known = new Map<string, Folder>();
  let shownUri = context.workspaceState.get<string>(SHOWN);

  context.subscriptions.push(
    changed,
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(({ removed }) => {
      for (const { uri } of removed) known.get(uri.toString())?.controls?.cancel();
      changed.fire();
    }),
  );

  function folderOf(workspace: vscode.WorkspaceFolder): Folder {
    const uri = workspace.uri.toString();
    const folder = known.get(uri) ?? createFolder(workspace, () => changed.fire());
    known.set(uri, folder);
    return folder;
  }

  function shown(): Folder | undefined {
    const workspace = openFolders().find(({ uri }) => uri.toString() === shownUri) ?? evident();
    // Once shown, a folder stays, so that a click in another editor does not hide its run.
    shownUri = workspace?.uri.toString();
    return workspace && folderOf(workspace);
  }

  function show(workspace: vscode.WorkspaceFolder): Folder {
    shownUri = workspace.uri.toString();
    void context.workspaceState.update(SHOWN, shownUri);
    changed.fire();
    return folderOf(workspace);
  }

  async function pick(): Promise<Folder> {
    if (openFolders().length === 0) throw new ProblemError(NO_FOLDER);
    const picked = await vscode.window.showWorkspaceFolderPick({
      placeHolder: 'Which folder should GRPO Lessons work on?',
    });
    if (!picked) throw new vscode.CancellationError();
    return show(picked);
  }

  function state(): SidebarState {
    const folder = shown();
    return {
      ...(folder?.state() ?? EMPTY_FOLDER_STATE),
      folder: folder ? { uri: folder.workspace.uri.toString(), name: folder.workspace.name } : null,
      folderCount: openFolders().length,
      trusted: vscode.workspace.isTrusted,
    };
  }

  return {
    onDidChange: changed.event,
    state,
    all: () => openFolders().map(folderOf),
    show,
    shown,
    current: async () => shown() ?? pick(),
    async followEditor() {
      const workspace = evident();
      return workspace ? show(workspace) : pick();
    },
    pick,
  };
}

/** Refuses at once what the server would never be asked, before the user types or saves anything. */
export function requireTrust(): void {
  if (!vscode.workspace.isTrusted) throw new ProblemError(UNTRUSTED);
}

function createFolder(workspace: vscode.WorkspaceFolder, onChange: () => void): Folder {
  let state = EMPTY_FOLDER_STATE;
  return {
    workspace,
    state: () => state,
    update(change) {
      state = { ...state, ...change };
      onChange();
    },
  };
}

function openFolders(): readonly vscode.WorkspaceFolder[] {
  return vscode.workspace.workspaceFolders ?? [];
}

/** The only folder, or else the active editor's. */
function evident(): vscode.WorkspaceFolder | undefined {
  if (openFolders().length === 1) return openFolders()[0];
  const active = vscode.window.activeTextEditor?.document.uri;
  return active && vscode.workspace.getWorkspaceFolder(active);
}

/** What the user can answer now. A handle is there only while its question is. */
export interface Replies {
  readonly chooseTargets?: (targets: readonly string[]) => void;
  readonly answerOffer?: (accepted: boolean) => void;
  readonly openDraft?: (path: string) => Promise<void>;
  readonly approveDraft?: () => Promise<void>;
  readonly declineDraft?: () => void;
  readonly acceptEstimate?: () => void;
  readonly confirm?: (choice: string | null) => void;
}
