/** A candidate's diff, test output and transcript, as read-only documents. */
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import { ProblemError } from '../protocol/problem';
import type { CandidateChoice } from '../protocol/sidebar';
import type { Choice, Review } from '../protocol/values';
import { candidateName } from '../protocol/wording';
import type { App } from './app';
import type { Folder } from './folders';

const SCHEME = 'grpo';

/** A document's address says all about it, so that an open tab survives a reload. */
interface Address extends CandidateChoice {
  readonly folder: string;
  /** The candidate whose files are `before`, in place of the user's. */
  readonly against?: number;
  readonly part: 'before' | 'after' | 'output' | 'transcript';
}

export async function openDiff(app: App, folder: Folder, choice: Choice): Promise<void> {
  const { workspace } = folder;
  const { run, candidate, files } = await app.server.call('review', choice, { folder: workspace });
  if (files.length === 0) {
    const message = `${candidateName(candidate)} changed no file. Its transcript shows why.`;
    throw new ProblemError({ kind: 'usage', message });
  }

  await showChanges(folder, { run, candidate, files }, candidateName(candidate));
}

export async function openComparison(
  app: App,
  folder: Folder,
  choice: CandidateChoice & { readonly against: number },
): Promise<void> {
  const { files } = await app.server.call('compare', choice, { folder: folder.workspace });
  const title = `${candidateName(choice.against)} ↔ ${candidateName(choice.candidate)}`;
  await showChanges(folder, { ...choice, files }, title);
}

async function showChanges(
  { workspace }: Folder,
  { files, ...choice }: Omit<Address, 'folder' | 'part'> & Pick<Review, 'files'>,
  title: string,
): Promise<void> {
  const address = { ...choice, folder: workspace.uri.toString() };
  const resources = files.map(({ path, before, after }) => [
    vscode.Uri.joinPath(workspace.uri, path),
    before === null ? undefined : uriOf(path, { ...address, part: 'before' }),
    after === null ? undefined : uriOf(path, { ...address, part: 'after' }),
  ]);
  await vscode.commands.executeCommand('vscode.changes', `GRPO: ${title}`, resources);
}

export async function openText(
  folder: Folder,
  choice: CandidateChoice,
  part: 'output' | 'transcript',
): Promise<void> {
  const name = part === 'output' ? 'test output.log' : 'transcript.txt';
  const address = { ...choice, folder: folder.workspace.uri.toString(), part };
  await vscode.window.showTextDocument(
    uriOf(`${candidateName(choice.candidate)} ${name}`, address),
  );
}

export function registerReviewDocuments({ server }: App): vscode.Disposable {
  /** A diff asks for both sides of all its files at once, and one call answers them all. */
  const loading = new Map<string, Promise<Review>>();

  async function fetch({ folder, run, candidate, against }: Address): Promise<Review> {
    const options = { folder: vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(folder)) };
    const review = await server.call('review', { run, candidate }, options);
    if (against === undefined) return review;
    const { files } = await server.call('compare', { run, candidate, against }, options);
    return { ...review, files };
  }

  function load(address: Address): Promise<Review> {
    const key = JSON.stringify({ ...address, part: undefined });
    const review = loading.get(key) ?? fetch(address).finally(() => loading.delete(key));
    loading.set(key, review);
    return review;
  }

  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent(uri) {
      const address = JSON.parse(uri.query) as Address;
      return textOf(await load(address), address.part, uri.path.slice(1));
    },
  });
}

function uriOf(path: string, address: Address): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: JSON.stringify(address) });
}

function textOf(review: Review, part: Address['part'], path: string): string {
  switch (part) {
    case 'before':
    case 'after':
      return review.files.find((file) => file.path === path)?.[part] ?? '';
    case 'output':
      return stripVTControlCharacters(review.testOutput) || 'No tests ran for this candidate.\n';
    case 'transcript':
      return review.transcript
        .map(({ role, content }) => `──── ${role} ────\n\n${content}\n`)
        .join('\n');
  }
}
