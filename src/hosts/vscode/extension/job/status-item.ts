/** Shows a job in the status bar for as long as it lasts, whichever folder the sidebar is on. */
import * as vscode from 'vscode';
import { JOB_TABS, type Job } from '../../protocol/sidebar';
import type { CandidateState } from '../../protocol/values';
import { headline } from '../../protocol/wording';
import type { App } from '../app';
import type { Folder } from '../folders';
import { withoutIcons } from '../plain-text';

const SHOW_JOB = 'grpo.showJob';
const WAITING_COLOUR = 'statusBarItem.warningBackground';

const FINISHED: readonly CandidateState[] = ['done', 'gave-up', 'asked', 'stopped', 'faulted'];

export function registerStatusItem({ folders, sidebar }: App): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('job', vscode.StatusBarAlignment.Left);
  item.name = 'GRPO Lessons';
  item.command = SHOW_JOB;
  let shown = '';

  /** Those that wait for the user come first. */
  function running(): { folder: Folder; job: Job }[] {
    return folders
      .all()
      .flatMap((folder) => {
        const { job } = folder.state();
        return job ? [{ folder, job }] : [];
      })
      .sort((a, b) => Number(b.job.question !== null) - Number(a.job.question !== null));
  }

  function update(): void {
    const jobs = running();
    const lines = jobs.map(({ folder, job }) => `${folder.workspace.name}: ${describe(job)}`);
    // Streaming candidates change the state many times for each change of these words.
    if (lines.join('\n') === shown) return;
    shown = lines.join('\n');

    const job = jobs[0]?.job;
    void vscode.commands.executeCommand('setContext', 'grpo.busy', job !== undefined);
    if (!job) return item.hide();

    const others = jobs.length > 1 ? ` (+${jobs.length - 1})` : '';
    item.text = `$(${job.question ? 'question' : 'loading~spin'}) GRPO: ${describe(job)}${others}`;
    item.tooltip = withoutIcons(shown);
    item.accessibilityInformation = { label: `GRPO Lessons, ${lines.join(', ')}` };
    item.backgroundColor = job.question ? new vscode.ThemeColor(WAITING_COLOUR) : undefined;
    item.show();
  }

  function showJob(): void {
    const [first] = running();
    if (!first) return;
    folders.show(first.folder.workspace);
    sidebar.show(JOB_TABS[first.job.kind]);
  }

  return vscode.Disposable.from(
    item,
    folders.onDidChange(update),
    vscode.commands.registerCommand(SHOW_JOB, showJob),
  );
}

/** "Trying candidates… 2/4", "Practicing… 40%". */
function describe(job: Job): string {
  const { kind, step, question, cancelling, candidates, progress } = job;
  if (question || cancelling) return headline(job);

  if (kind === 'solve' && step === 'candidates' && candidates.length > 0) {
    const finished = candidates.filter(({ state }) => FINISHED.includes(state));
    return `${headline(job)} ${finished.length}/${candidates.length}`;
  }
  if (progress?.fraction === undefined) return headline(job);
  return `${headline(job)} ${Math.floor(progress.fraction * 100)}%`;
}
