/** The walkthrough's last step. We stage; the user commits. */
import * as vscode from 'vscode';
import { ProblemError } from '../../protocol/problem';
import type { IgnoreRule } from '../../protocol/values';
import { listFiles } from '../../protocol/wording';
import type { App } from '../app';
import { requireTrust } from '../folders';
import { withoutLinks } from '../plain-text';
import { reached } from './milestones';

/** The part that we use of the Git extension's API, version 1. */
interface GitExtension {
  readonly enabled: boolean;
  getAPI(version: 1): { getRepository(uri: vscode.Uri): Repository | null };
}

interface Repository {
  readonly inputBox: { value: string };
  readonly state: {
    readonly HEAD?: { readonly commit?: string };
    readonly onDidChange: vscode.Event<void>;
  };
  status(): Promise<void>;
  diffBetween(from: string, to: string): Promise<Change[]>;
}

interface Change {
  readonly uri: vscode.Uri;
}

const NOTHING_NEW =
  'Git sees nothing new in .grpo/. A solve learns a lesson when its candidates differ, ' +
  'and you can write one in the Lessons tab.';

export async function stageLessons({ server }: App, folder: vscode.WorkspaceFolder): Promise<void> {
  requireTrust();
  const repository = await repositoryOf(folder);
  if (!repository) {
    const message = `The editor has no git repository open for ${folder.name}. Commit .grpo/ as you would any folder.`;
    throw new ProblemError({ kind: 'usage', message });
  }

  const { staged, others, ignoredBy } = await server.call('stageLessons', null, { folder });
  await repository.status();
  if (ignoredBy) void warnOfRule(ignoredBy);
  if (staged.length === 0) {
    if (!ignoredBy) void vscode.window.showInformationMessage(NOTHING_NEW);
    return;
  }

  // Our message would be untrue of a commit that holds other work.
  if (others.length === 0) repository.inputBox.value ||= 'Share what GRPO Lessons learned';
  else void warnOfOthers(others);
  await vscode.commands.executeCommand('workbench.view.scm');
}

async function warnOfOthers(files: readonly string[]): Promise<void> {
  const message =
    `The lessons are staged. The same commit would also hold ${listFiles(files)}, ` +
    'so write a message that covers it all, or unstage the rest.';
  // Without a button, the editor would cut the message off after one line.
  if (await vscode.window.showWarningMessage(withoutLinks(message), 'Show Changes')) {
    await vscode.commands.executeCommand('workbench.view.scm');
  }
}

async function warnOfRule({ pattern, source, file, line, files }: IgnoreRule): Promise<void> {
  const message =
    `The rule "${pattern}" on line ${line} of ${source} makes git ignore ${listFiles(files)}. ` +
    'Your team gets only what is committed, so remove the rule and stage again.';
  if (!(await vscode.window.showWarningMessage(withoutLinks(message), 'Open the Rule'))) return;
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.window.showTextDocument(vscode.Uri.file(file), { selection });
}

/** Completes the step at a commit that holds a lesson, made here or in a terminal. */
export function followCommits({ log }: App): vscode.Disposable & {
  follow: (folder: vscode.WorkspaceFolder) => void;
} {
  const followed = new Set<string>();
  const listeners: vscode.Disposable[] = [];

  function dispose(): void {
    for (const listener of listeners.splice(0)) listener.dispose();
  }

  async function follow(folder: vscode.WorkspaceFolder): Promise<void> {
    const repository = await repositoryOf(folder);
    if (!repository) return void followed.delete(folder.uri.toString());
    let head = repository.state.HEAD?.commit;

    const onChange = async (): Promise<void> => {
      const [from, to] = [head, repository.state.HEAD?.commit];
      head = to;
      if (!from || !to || from === to) return;
      if (!touches(await repository.diffBetween(from, to), folder, '.grpo/lessons')) return;
      reached('committed');
      dispose();
    };
    listeners.push(repository.state.onDidChange(() => onChange().catch(warn)));
  }

  const warn = (error: unknown): void => log.warn('Commits cannot be followed:', error);

  return {
    dispose,
    follow(folder) {
      if (followed.has(folder.uri.toString())) return;
      followed.add(folder.uri.toString());
      follow(folder).catch(warn);
    },
  };
}

async function repositoryOf({ uri }: vscode.WorkspaceFolder): Promise<Repository | null> {
  const git = await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate();
  return git?.enabled ? git.getAPI(1).getRepository(uri) : null;
}

function touches(
  changes: readonly Change[],
  folder: vscode.WorkspaceFolder,
  path: string,
): boolean {
  const start = `${vscode.Uri.joinPath(folder.uri, path).toString()}/`;
  return changes.some(({ uri }) => uri.toString().startsWith(start));
}
