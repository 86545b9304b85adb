import * as vscode from 'vscode';
import type { Export, ExportFormat, ExportRequest } from '../../protocol/values';
import { count, nameFiles } from '../../protocol/wording';
import { press } from '../actions';
import type { App } from '../app';
import { saveEditors, unsavedFiles } from '../editors';
import type { Folder } from '../folders';
import type { Perform } from '../handlers';
import { share } from '../lessons';
import { withoutIcons } from '../plain-text';
import { announce, type Announcement } from './announce';
import type { Previews } from './preview';

type Item = vscode.QuickPickItem & { readonly request?: ExportRequest };

const TITLE = 'Export Lessons to Other Agents';

const FORMATS: Record<ExportFormat, vscode.QuickPickItem> = {
  'agents-md': { label: 'AGENTS.md', description: 'One marked block, for Codex, Aider and others' },
  claude: { label: 'Claude Code', description: '.claude/rules/' },
  copilot: { label: 'GitHub Copilot', description: '.github/instructions/' },
  cursor: { label: 'Cursor', description: '.cursor/rules/' },
  cline: { label: 'Cline', description: '.clinerules/' },
  skill: {
    label: 'Skill',
    description: 'Loaded on demand, from .claude/skills/ and .agents/skills/',
  },
};

const FORMAT_ITEMS: readonly Item[] = Object.entries(FORMATS).map(([to, item]) => ({
  ...item,
  request: { to: [to as ExportFormat] },
}));

const REMOVE_ONE: Item = { label: 'Stop Exporting to One Agent…' };

const ITEMS: readonly Item[] = [
  ...FORMAT_ITEMS,
  { label: '', kind: vscode.QuickPickItemKind.Separator },
  { label: 'Update All Exports', request: {} },
  REMOVE_ONE,
  { label: 'Remove All Exports', request: { remove: true } },
];

export async function exportLessons(
  app: App,
  folder: Folder,
  { previews, perform }: { readonly previews: Previews; readonly perform: Perform },
): Promise<void> {
  const { workspace } = folder;
  const call = (request: ExportRequest): Promise<Export> =>
    app.server.call(
      'exportLessons',
      { ...request, unsaved: unsavedFiles(workspace) },
      { folder: workspace },
    );

  const report = (outcome: string, result: Export): void =>
    void announce(app.log, accountOf(outcome, result)).then(
      (pressed) => pressed && press(pressed, perform),
    );

  const request = await pickRequest();
  if (!request) return;

  let preview = await call({ ...request, dryRun: true });
  if (preview.remedies.some(({ kind }) => kind === 'share')) {
    const answer = await askToShare();
    if (!answer) return;
    if (answer.shares) {
      await share(app, folder);
      preview = await call({ ...request, dryRun: true });
    }
  }
  const { changes, digest } = preview;
  if (changes.length === 0) return report(whyUnchanged(preview, request), preview);

  const isConfirmed = await previews.during(
    { title: 'GRPO: Export Preview', folder: workspace, changes },
    () => confirm(preview, request),
  );
  if (!isConfirmed) return;

  await saveEditors(
    workspace,
    changes.flatMap(({ unsaved }) => unsaved),
  );
  const done = await call({ ...request, previewed: digest });
  report(describeDone(done, request), done);
}

function describeDone({ changes }: Export, { remove }: ExportRequest): string {
  // The note that a format was stopped is no export.
  const paths = changes.map(({ path }) => path).filter((path) => !path.startsWith('.grpo/'));
  if (paths.length === 0) return remove ? 'The export is stopped.' : 'The export is up to date.';
  return `${remove ? 'Removed the export from' : 'Exported to'} ${nameFiles(paths)}.`;
}

/** An export counts only the evidence that every clone has, so that all of them export the same. */
function askToShare(): Thenable<{ readonly shares: boolean } | undefined> {
  const items = [
    {
      label: 'Share Evidence and Export',
      description: 'Writes it to .grpo/evidence/, for you to commit with the export',
      shares: true,
    },
    { label: 'Export Without It', shares: false },
  ];
  return vscode.window.showQuickPick(items, {
    title: TITLE,
    placeHolder: 'Evidence that only this clone has would change the export.',
  });
}

async function pickRequest(): Promise<ExportRequest | undefined> {
  const pick = (items: readonly Item[], placeHolder: string): Thenable<Item | undefined> =>
    vscode.window.showQuickPick(items, { title: TITLE, placeHolder });

  const item = await pick(ITEMS, 'Where should the lessons go? You will see the changes first.');
  if (item !== REMOVE_ONE) return item?.request;
  const format = await pick(FORMAT_ITEMS, 'Which export should be removed?');
  return format && { ...format.request, remove: true };
}

/** A pick that stays open while the user scrolls the diff, as neither a dialog nor a toast would. */
async function confirm({ changes, formats }: Export, { remove }: ExportRequest): Promise<boolean> {
  const unsaved = changes.flatMap((change) => change.unsaved);
  const lessons = new Set(formats.flatMap((format) => format.lessons)).size;
  const verb = remove ? 'Remove' : 'Export';
  const facts = [
    remove ? '' : `${count(lessons, 'lesson')}.`,
    `Changes ${nameFiles(changes.map(({ path }) => path))}.`,
    unsaved.length > 0 ? `Your edits to ${nameFiles(unsaved)} are saved first.` : '',
  ];
  const proceed = {
    label: unsaved.length > 0 ? `Save and ${verb}` : verb,
    description: withoutIcons(facts.join(' ').trim()),
  };
  const picked = await vscode.window.showQuickPick([proceed, { label: 'Cancel' }], {
    placeHolder: 'Write the changes shown below?',
    ignoreFocusOut: true,
  });
  return picked === proceed;
}

function whyUnchanged({ formats }: Export, { remove }: ExportRequest): string {
  if (remove) return 'There is no export to remove.';
  return formats.some(({ files }) => files.length > 0)
    ? 'The export is up to date.'
    : 'There is nothing to export.';
}

function accountOf(outcome: string, { formats, notes, remedies }: Export): Announcement {
  const leftOut = new Set(
    formats.flatMap((format) =>
      format.leftOut.map(({ id, reason }) => `Left out ${id}. ${reason}`),
    ),
  );
  const omission = leftOut.size > 0 ? `Left out ${count(leftOut.size, 'lesson')}.` : '';
  return { sentences: [outcome, omission, ...notes], reasons: [...leftOut], remedies };
}
