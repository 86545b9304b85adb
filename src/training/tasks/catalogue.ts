import { Fault } from '../../base/fault';
import type { FileProblem } from '../../base/file-problem';
import { count } from '../../base/text/text';
import { ownRecipes } from './ideas/own';
import type { OwnTask } from './own-tasks';
import type { TaskPorts } from './ports';
import { withoutClashes } from './splits';
import type { Recipe } from './task';
import type { ReplayRecord } from './task-store';
import { breakFiles, type Tree } from './tree';
import type { Trial } from './trial';

export interface Entry {
  readonly recipe: Recipe;
  /** The latest. A user's task may have had none. */
  readonly trial?: Trial;
}

export interface Catalogue {
  /** Sorted by id. */
  readonly entries: readonly Entry[];
  /** Those whose commits lead to today's. */
  readonly replays: readonly ReplayRecord[];
  /** The user's tasks that are left out, and why. */
  readonly warnings: readonly FileProblem[];
}

/** The user's tasks and the kept ones whose text still fits the tree. It runs no test. */
export async function catalogueOf(
  ports: TaskPorts,
  tree: Tree,
  signal: AbortSignal,
): Promise<Catalogue> {
  const { recipes, warnings } = await ownRecipes(tree, {
    tasks: await soundOwnTasks(ports),
    history: ports.history,
    signal,
  });
  const all = await ports.tasks.records();
  const records = all.filter((record) => 'recipe' in record);
  const stored = new Map(records.map((record) => [record.id, record]));

  const own = recipes.map((recipe) => ({
    ...recipe,
    targets: stored.get(recipe.id)?.recipe.targets ?? recipe.targets,
  }));
  const mined: Recipe[] = [];
  for (const { recipe } of records) {
    if (recipe.source !== 'user' && (await breakFiles(tree, recipe.setup))) mined.push(recipe);
  }

  const entries = withoutClashes([...own, ...mined])
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .map((recipe) => ({ recipe, trial: stored.get(recipe.id)?.trial }));

  const replays = all.filter((record) => 'replay' in record);
  const { commit } = tree.snapshot;
  const past = commit && replays.length > 0 ? await ports.history.ancestors(commit, signal) : null;
  return { entries, replays: replays.filter(({ replay }) => past?.has(replay.commit)), warnings };
}

/** Going on without a line would quietly change what is trained and measured on. */
async function soundOwnTasks({ tasks: store }: TaskPorts): Promise<readonly OwnTask[]> {
  const { tasks, problems } = await store.own();
  const [first, ...others] = problems;
  if (!first) return tasks;
  const more = others.length > 0 ? ` The file has ${count(others.length, 'more problem')}.` : '';
  throw new Fault('store', `${first.file}:${first.line}:`, `${first.message}${more}`);
}
