/** The test call that ends Choose Model. */
import * as vscode from 'vscode';
import { ProblemError, type Problem } from '../../protocol/problem';
import type { ModelChoice } from '../../protocol/server';
import type { EngineEvent } from '../../protocol/values';
import type { App } from '../app';
import { withoutLinks } from '../plain-text';
import { askForKey } from './keys';

/** Whether to use the model: it answered, or the user wants it all the same. */
export async function passesTestCall(app: App, choice: ModelChoice): Promise<boolean> {
  const problem = await testCall(app, choice);
  if (!problem) {
    app.log.info(`${choice.name} answered a test call.`);
    return true;
  }

  app.log.warn(problem.message);
  const setKey = problem.kind === 'key' && choice.baseUrl ? ['Set Key'] : [];
  // No dialog, since the call can take minutes and the user may be typing by now.
  const pressed = await vscode.window.showErrorMessage(
    withoutLinks(`${choice.name} did not answer a test call. ${problem.message}`),
    ...setKey,
    'Use It Anyway',
  );
  if (pressed !== 'Set Key' || !choice.baseUrl) return pressed !== undefined;
  return (await askForKey(app.context, choice.baseUrl)) && passesTestCall(app, choice);
}

async function testCall({ server }: App, choice: ModelChoice): Promise<Problem | null> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: withoutLinks(`Trying ${choice.name}`),
    cancellable: true,
  };
  try {
    return await vscode.window.withProgress(options, (progress, token) =>
      server.call('tryModel', choice, {
        token,
        onEvent: (event) => progress.report({ message: withoutLinks(describe(event)) }),
      }),
    );
  } catch (error) {
    if (error instanceof ProblemError) return error.problem;
    throw error;
  }
}

function describe(event: EngineEvent): string {
  if (event.type === 'notice') return event.text;
  if (event.type !== 'progress') return '';
  const { what, fraction } = event.progress;
  return fraction === undefined ? what : `${what} (${Math.floor(fraction * 100)}%)`;
}
