/** Asks before a repository's test command first runs, and again when it changes. */
import * as vscode from 'vscode';
import { commandLines, describeRecipe, grantFor, isCovered, type Grant } from '../protocol/consent';
import type { TestRecipe } from '../protocol/values';
import type { App } from './app';
import { readUserSetting } from './settings';
import { reached } from './walkthrough/milestones';

export type ConsentAnswer = 'allow' | 'change' | 'decline';

type Keeper = Pick<App, 'context' | 'log'>;

interface Stored {
  readonly version: 1;
  /** Newest first. */
  readonly grants: readonly Grant[];
}

/** Enough that going back and forth between branches asks nothing. */
const GRANTS_KEPT = 20;

export async function allowsTests(
  keeper: Keeper,
  folder: vscode.WorkspaceFolder,
  recipe: TestRecipe,
): Promise<boolean> {
  if (readUserSetting('tests.confirm') === false) return true;
  if (isCovered(recipe, grantsIn(keeper, folder))) return true;
  return (await askAboutTests(keeper, folder, recipe)) === 'allow';
}

export async function askAboutTests(
  keeper: Keeper,
  folder: vscode.WorkspaceFolder,
  recipe: TestRecipe,
  { canChange = false } = {},
): Promise<ConsentAnswer> {
  const { context, log } = keeper;
  const grants = grantsIn(keeper, folder);
  const hasChanged = grants.length > 0 && !isCovered(recipe, grants);
  log.info(`The tests of ${folder.name} would run:\n${commandLines(recipe).join('\n')}`);

  const buttons = [
    { title: 'Allow', answer: 'allow' as const },
    ...(canChange ? [{ title: 'Change Command…', answer: 'change' as const }] : []),
  ];
  const pressed = await vscode.window.showInformationMessage(
    hasChanged
      ? `The way that ${folder.name} is tested has changed. Allow it?`
      : `Allow the test command of ${folder.name}?`,
    { modal: true, detail: describeRecipe(recipe) },
    ...buttons,
  );
  if (pressed?.answer !== 'allow') return pressed?.answer ?? 'decline';

  const stored: Stored = {
    version: 1,
    grants: [grantFor(recipe), ...grants].slice(0, GRANTS_KEPT),
  };
  await context.workspaceState.update(keyOf(folder), stored);
  log.info(`The test command of ${folder.name} is allowed.`);
  reached('testsAllowed');
  return 'allow';
}

/** Kept by the editor, where no repository can write. */
function grantsIn({ context }: Keeper, folder: vscode.WorkspaceFolder): readonly Grant[] {
  const stored = context.workspaceState.get<Partial<Stored>>(keyOf(folder));
  return (stored?.version === 1 && stored.grants) || [];
}

function keyOf(folder: vscode.WorkspaceFolder): string {
  return `allowedTests:${folder.uri.toString()}`;
}
