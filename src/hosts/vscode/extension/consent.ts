/** Asks before a repository's test command first runs, and again when it changes. */
import type * as vscode from 'vscode';
import type { Confirm } from '../protocol/confirmation';
import { commandLines, describeRecipe, grantFor, isCovered, type Grant } from '../protocol/consent';
import type { TestRecipe } from '../protocol/values';
import { readUserSetting } from './settings';
import { reached } from './walkthrough/milestones';

export type ConsentAnswer = 'allow' | 'change' | 'decline';

interface ConsentStore {
  readonly context: vscode.ExtensionContext;
  readonly log: vscode.LogOutputChannel;
}

interface Stored {
  readonly version: 1;
  /** Newest first. */
  readonly grants: readonly Grant[];
}

/** Enough that going back and forth between branches asks nothing. */
const GRANTS_KEPT = 20;

const ALLOW = 'Allow';
const CHANGE = 'Change Command…';

export async function allowsTests(
  store: ConsentStore,
  folder: vscode.WorkspaceFolder,
  recipe: TestRecipe,
  confirm: Confirm,
): Promise<boolean> {
  if (readUserSetting('tests.confirm') === false) return true;
  if (isCovered(recipe, grantsIn(store, folder))) return true;
  return (await askAboutTests(store, folder, recipe, { confirm })) === 'allow';
}

export async function askAboutTests(
  store: ConsentStore,
  folder: vscode.WorkspaceFolder,
  recipe: TestRecipe,
  { confirm, canChange = false }: { readonly confirm: Confirm; readonly canChange?: boolean },
): Promise<ConsentAnswer> {
  const { context, log } = store;
  const grants = grantsIn(store, folder);
  const hasChanged = grants.length > 0 && !isCovered(recipe, grants);
  log.info(`The tests of ${folder.name} would run:\n${commandLines(recipe).join('\n')}`);

  const chosen = await confirm({
    question: hasChanged
      ? `The way that ${folder.name} is tested has changed. Allow it?`
      : `Allow the test command of ${folder.name}?`,
    detail: describeRecipe(recipe),
    tone: 'info',
    choices: canChange ? [ALLOW, CHANGE] : [ALLOW],
  });
  if (chosen !== ALLOW) return chosen === CHANGE ? 'change' : 'decline';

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
function grantsIn({ context }: ConsentStore, folder: vscode.WorkspaceFolder): readonly Grant[] {
  const stored = context.workspaceState.get<Partial<Stored>>(keyOf(folder));
  return (stored?.version === 1 && stored.grants) || [];
}

function keyOf(folder: vscode.WorkspaceFolder): string {
  return `allowedTests:${folder.uri.toString()}`;
}
