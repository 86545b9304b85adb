import { describeProblem, type FileProblem } from '../../base/file-problem';
import type { Catalogue, Entry } from './catalogue';
import { leftOut } from './ideas/own';
import type { Attempted } from './mining';
import type { TaskCall } from './ports';
import type { Recipe } from './task';
import type { TestedTree } from './tested-tree';
import { REJECTIONS } from './trial';
import { targetsOf, tryRecipe } from './try-recipe';

/**
 * Tries the user's tasks that are new or failed on another tree, and tells of those left out.
 * Returns all the tasks that stand, mined ones too.
 */
export async function validateOwnTasks(
  call: TaskCall,
  {
    tested,
    catalogue,
    attempts,
  }: { tested: TestedTree; catalogue: Catalogue; attempts: Attempted[] },
): Promise<Recipe[]> {
  const { ports, host, signal } = call;
  const { tasks } = await ports.tasks.own();
  const warn = (problem: FileProblem): void =>
    host.emit({ type: 'notice', text: describeProblem(problem) });
  catalogue.warnings.forEach(warn);

  async function retried({ recipe: draft }: Entry): Promise<Entry> {
    const began = ports.now().getTime();
    const trial = await tryRecipe(tested, { recipe: draft, signal });
    const rejection = 'rejection' in trial ? trial.rejection : undefined;
    const targets = 'failures' in trial ? targetsOf(draft, trial.failures).map(({ id }) => id) : [];
    const recipe = { ...draft, targets: targets.sort() };
    await ports.tasks.save({ id: recipe.id, recipe, trial });
    attempts.push({ source: 'user', rejection, ms: ports.now().getTime() - began });
    return { recipe, trial };
  }

  const standing: Recipe[] = [];
  for (const entry of catalogue.entries) {
    const own = tasks.find(({ id }) => id === entry.recipe.id);
    const isDue =
      !entry.trial || ('rejection' in entry.trial && entry.trial.tree !== tested.treeKey);
    const { recipe, trial } = own && isDue ? await retried(entry) : entry;

    const hasLapsed = trial && 'rejection' in trial && trial.tree === tested.treeKey;
    if (!hasLapsed) standing.push(recipe);
    else if (own) warn(leftOut(own, `When tried, it ${REJECTIONS[trial.rejection]}.`));
  }
  return standing;
}
