/** A long call with progress and Cancel, shown in the sidebar. */
import * as vscode from 'vscode';
import { ProblemError } from '../../protocol/problem';
import { JOB_TABS, type Job, type JobResult, type Tab } from '../../protocol/sidebar';
import type { EngineEvent } from '../../protocol/values';
import type { App } from '../app';
import { requireTrust, type Folder } from '../folders';
import { withoutLinks } from '../plain-text';
import { problemOf } from '../problems';
import type { CallOptions } from '../server';
import { advance, describeEvent, newJob } from './events';
import { markJob } from './interruption';
import { createQuestions } from './questions';

interface JobSpec {
  readonly kind: Job['kind'];
  readonly onEvent?: (event: EngineEvent) => void;
  readonly work: (options: CallOptions) => Promise<JobResult | null>;
}

export function requireIdle(folder: Folder): void {
  requireTrust();
  if (!folder.controls) return;
  throw new ProblemError({
    kind: 'usage',
    message: `GRPO Lessons is still working on ${folder.workspace.name}. Wait, or cancel that first.`,
  });
}

/** However the work ends, the sidebar says so and the folder is free again. */
export async function runJob(app: App, folder: Folder, spec: JobSpec): Promise<void> {
  requireIdle(folder);
  const cancellation = new vscode.CancellationTokenSource();
  let job = newJob(spec.kind);

  function change(parts: Partial<Job>): void {
    job = { ...job, ...parts };
    // A question can be on its way to the sidebar when the job is cancelled.
    if (folder.controls === controls) folder.update({ job });
  }

  function onEvent(event: EngineEvent): void {
    const line = describeEvent(job, event);
    if (line) app.log.info(line);
    if (event.type === 'plan') void questions.close();
    spec.onEvent?.(event);
    change(advance(job, event));
  }

  // Whatever was under way before a question is over.
  const questions = createQuestions(app, (question) => change({ question, progress: null }));
  const { answers, confirm, replies } = questions;
  const controls = {
    replies,
    cancel(): void {
      change({ cancelling: true, question: null });
      cancellation.cancel();
    },
  };

  folder.controls = controls;
  const unmark = markJob(app, folder, spec.kind);
  folder.update({ job, outcome: null });
  app.sidebar.show(JOB_TABS[spec.kind]);

  let outcome: JobResult | null;
  try {
    const { token } = cancellation;
    outcome = await spec.work({ folder: folder.workspace, token, onEvent, answers, confirm });
  } catch (error) {
    const problem = problemOf(error, app.log);
    outcome = problem
      ? { kind: 'problem', job: spec.kind, problem }
      : { kind: 'cancelled', job: spec.kind };
  }
  app.log.info(`The ${spec.kind} ${outcome?.kind === 'cancelled' ? 'was cancelled' : 'ended'}.`);
  cancellation.dispose();
  await questions.close();
  unmark();
  folder.controls = undefined;
  folder.update({ job: null, outcome });
}

/** A job takes long enough for the user to have turned to another view. */
export async function notifyIfHidden(
  { sidebar }: App,
  message: string,
  { button, tab }: { readonly button: string; readonly tab: Tab },
): Promise<void> {
  if (sidebar.visible()) return;
  if (await vscode.window.showInformationMessage(withoutLinks(message), button)) sidebar.show(tab);
}
