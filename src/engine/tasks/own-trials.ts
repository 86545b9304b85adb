import { describeProblem, type FileProblem } from '../../core/library';
import type { Attempted } from '../../core/tasks/mining';
import type { Recipe } from '../../core/tasks/task';
import { REJECTIONS } from '../../core/tasks/trial';
import type { Call } from '../call';
import type { Catalogue, Entry } from './catalogue';
import type { Ground } from './ground';
import { leftOut } from './ideas/own';
import { targetsOf, tryRecipe } from './trial';

/**
 * Tries the user's tasks that are new or failed on another tree, and tells of those left out.
 * Returns all the tasks that stand, mined ones too.
 */
export async function validateOwnTasks(
  call: Call,
  { ground, catalogue, attempts }: { ground: Ground; catalogue: Catalogue; attempts: Attempted[] },
): Promise<Recipe[]> {
  const { ports, host, signal } = call;
  const { tasks } = await ports.tasks.own();
  const warn = (problem: FileProblem): void =>
    host.emit({ type: 'notice', text: describeProblem(problem) });
  catalogue.warnings.forEach(warn);

  async function retried({ recipe: draft }: Entry): Promise<Entry> {
    const began = ports.now().getTime();
    const trial = await tryRecipe(ground, { recipe: draft, signal });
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
      !entry.trial || ('rejection' in entry.trial && entry.trial.tree !== ground.treeKey);
    const { recipe, trial } = own && isDue ? await retried(entry) : entry;

    const hasLapsed = trial && 'rejection' in trial && trial.tree === ground.treeKey;
    if (!hasLapsed) standing.push(recipe);
    else if (own) warn(leftOut(own, `When tried, it ${REJECTIONS[trial.rejection]}.`));
  }
  return standing;
}
