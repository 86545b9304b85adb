import { layered, reversed, type Patch } from '../../base/patch';
import { specialCaseIn } from '../../solve/scoring/special-cases/find';
import { testsNamed } from '../../solve/scoring/target-matching';
import { fixedIn, isInUnit, statusesIn } from '../../testing/comparison';
import type { TestResult, TestRun } from '../../testing/test-run';
import { overlay } from './overlay';
import type { Recipe } from './task';
import { changesFor, type TaskChanges } from './task-changes';
import type { TestedTree } from './tested-tree';
import { damageIn, type Damage, type Rejection, type Trial } from './trial';

interface Trying {
  readonly recipe: Recipe;
  /** The passing tests to run; all of them by default. */
  readonly asked?: readonly TestResult[];
  readonly signal: AbortSignal;
}

/**
 * Whether a recipe makes a sound task on today's tree: the same tests fail twice, and the reference
 * restores them. That takes two test runs and seldom a third; most rejections take one.
 */
export async function tryRecipe(tested: TestedTree, trying: Trying): Promise<Trial> {
  const { asked = tested.passing } = trying;
  const found = await examine(tested, { ...trying, asked });
  const tree = tested.treeKey;
  if (typeof found === 'string') return { tree, rejection: found };
  return { tree, ...found, whole: asked.length === tested.passing.length };
}

/** The failures that a solution has to mend. */
export function targetsOf({ wanted }: Recipe, failures: readonly TestResult[]): TestResult[] {
  const named = wanted?.flatMap((name) => testsNamed(name, failures));
  return failures.filter((test) => !named || named.includes(test));
}

async function examine(tested: TestedTree, trying: Required<Trying>): Promise<Damage | Rejection> {
  const { suite, baseline } = tested;
  const { recipe, asked, signal } = trying;
  if (recipe.setup.length === 0) {
    const failures = targetsOf(recipe, baseline.failing);
    return failures.length > 0 ? { failures, missing: [] } : 'unnoticed';
  }

  const changes = await changesFor(tested, recipe);
  if (typeof changes === 'string') return changes;
  const sound = baseline.run.results;
  const { withheld, tests } = await suite.protect(reversed(changes.breakage), {
    baseline: sound,
    unlocked: [],
  });
  if (withheld.length + tests.length > 0) return 'unjudgeable';

  // Naming the tests leaves out linters, which an emptied function would only upset.
  const timeoutMs = Math.max(30_000, 5 * baseline.run.durationMs);
  const run: Run = (patch, only) => suite.run({ patch, only, timeoutMs, signal });
  const broken = layered(changes.removals, changes.breakage);
  const allowsUnloaded = recipe.source === 'run' || recipe.source === 'user';
  const damage = damageIn(await run(broken, asked), { asked, sound, allowsUnloaded });
  if (typeof damage === 'string') return damage;

  const targets = targetsOf(recipe, damage.failures);
  if (targets.length === 0) return 'unnoticed';
  const specialCase = await specialCaseIn(reversed(changes.breakage), {
    snapshot: overlay(tested.snapshot, broken),
    suite,
    fixed: targets,
  });
  if (specialCase !== undefined) return 'unjudgeable';

  // A flaky test that failed by chance is no target, and no reason to lose the task.
  const again = statusesIn(await run(broken, targets));
  const steady = targets.filter(({ id }) => again.get(id) === 'failed');
  if (steady.length === 0) return 'unsteady';
  if (!(await referenceRestores(tested, { changes, targets: steady, run }))) return 'unsteady';
  const isKept = (test: TestResult): boolean => steady.includes(test) || !targets.includes(test);
  return { ...damage, failures: damage.failures.filter(isKept) };
}

type Run = (patch: Patch, only: readonly TestResult[]) => Promise<TestRun>;

/** The reference gives the sound tree back, so one run of that answers for many tasks. */
async function referenceRestores(
  { passAlone, passing }: TestedTree,
  { changes, targets, run }: { changes: TaskChanges; targets: readonly TestResult[]; run: Run },
): Promise<boolean> {
  const isSoundTree = changes.removals.length === 0;
  const isKnown = (target: TestResult): boolean =>
    target.kind === 'load'
      ? passing.some((test) => isInUnit(test, target.unit))
      : passAlone.has(target.id);
  if (isSoundTree && targets.every(isKnown)) return true;

  const restored = await run(changes.removals, targets);
  for (const { id, status } of isSoundTree ? restored.results : []) {
    if (status === 'passed') passAlone.add(id);
  }
  return fixedIn(restored, targets, []).length === targets.length;
}
