import * as vscode from 'vscode';

/** Each is the context key `grpo.<name>`, which completes a step of the walkthrough in package.json. */
export type Milestone = 'modelChosen' | 'testsAllowed' | 'sampleOpened' | 'solved' | 'committed';

const known = new Set<Milestone>();

export function reached(milestone: Milestone): void {
  if (known.has(milestone)) return;
  known.add(milestone);
  void vscode.commands.executeCommand('setContext', `grpo.${milestone}`, true);
}
