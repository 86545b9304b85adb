import type { FileProblem } from '../../../base/file-problem';
import type { History } from '../../../workspace/history';
import { OWN_TASKS_FILE, type OwnTask } from '../own-tasks';
import { replaced, type Replacement } from '../setup';
import { clash, splitOf } from '../splits';
import type { Recipe } from '../task';
import { breakFiles, subjectsIn, type Tree } from '../tree';
import { undoingCommit } from './undoing';

interface Options {
  readonly tasks: readonly OwnTask[];
  readonly history: History;
  readonly signal: AbortSignal;
}

/** The user's tasks that fit the tree, and a warning for each that does not. */
export async function ownRecipes(
  tree: Tree,
  options: Options,
): Promise<{ recipes: Recipe[]; warnings: FileProblem[] }> {
  const recipes: Recipe[] = [];
  const warnings: FileProblem[] = [];

  for (const task of options.tasks) {
    let recipe = await recipeOf(tree, task, options);
    const rival = recipes.find((earlier) => typeof recipe !== 'string' && clash(earlier, recipe));
    if (rival) recipe = `It shares a function with a task in "${rival.split}". Give it that split.`;

    if (typeof recipe !== 'string') recipes.push(recipe);
    else warnings.push(leftOut(task, recipe));
  }
  return { recipes, warnings };
}

export function leftOut({ line }: OwnTask, why: string): FileProblem {
  return {
    file: OWN_TASKS_FILE,
    line,
    severity: 'warning',
    message: `This task is left out. ${why}`,
  };
}

/** The recipe, or why there is none. */
async function recipeOf(
  tree: Tree,
  task: OwnTask,
  { history, signal }: Options,
): Promise<Recipe | string> {
  const { id, request, targets: wanted } = task;
  const commit = task.commit === undefined ? undefined : await history.commit(task.commit, signal);
  if (task.commit !== undefined && !commit) {
    return `Commit ${task.commit} is not in this clone, or is very large. Fetch it, or use "setup".`;
  }
  const setup = commit ? await undoingCommit(tree, commit) : (task.setup ?? []);
  if (!setup)
    return `Commit ${task.commit} has no change to source that can be undone today. Use "setup".`;
  const files = await breakFiles(tree, setup);
  if (!files) return whyMisfit(tree, setup);

  const subjects = await subjectsIn(tree, files);
  const split = task.split ?? splitOf(subjects[0] ?? id);
  return {
    id,
    source: 'user',
    split,
    request,
    targets: wanted ?? [],
    setup,
    subjects,
    wanted,
    origin: commit?.id,
  };
}

async function whyMisfit(tree: Tree, setup: readonly Replacement[]): Promise<string> {
  for (const replacement of setup) {
    const { path } = replacement;
    const text = await tree.text(path);
    if (text === undefined) return `${path} is no text file of the workspace. Correct "path".`;
    if (replaced(text, [replacement]) === undefined) {
      return `Its "find" is not in ${path} exactly once. Update it, or make it longer.`;
    }
  }
  return 'Its replacements overlap. Join them into one.';
}
