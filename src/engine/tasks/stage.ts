import { shortHash } from '../../core/hash';
import { layered, reversed, type Patch } from '../../core/patch';
import { encodeLike } from '../../core/saved-text';
import { plainestFirst } from '../../core/tasks/hiding';
import { maskOf } from '../../core/tasks/masking';
import type { PracticeTask, Recipe } from '../../core/tasks/task';
import { damagedResults, type Damage } from '../../core/tasks/trial';
import type { TestResult } from '../../core/test-run';
import type { Call } from '../call';
import type { Bench } from '../solve/bench';
import { catalogueOf } from './catalogue';
import { groundFor, type Ground } from './ground';
import { hideTests, type Veil } from './hidden-tests';
import { overlay } from './overlay';
import { sceneOf, type Scene } from './scene';
import { carried, stagedSuite } from './staged-suite';
import { treeOf, type Tree } from './tree';
import { targetsOf, tryRecipe } from './trial';

/** A practice task, ready to be solved. */
export interface Stage {
  /** The broken tree. Nothing read or reported through it shows a hidden test or the reference. */
  readonly bench: Bench;
  /** The patch that solves it; empty for a user's task that gives none. */
  readonly reference: Patch;
  /** Tells this task from others in evidence and episodes. A run's task keeps the key that it had. */
  readonly key: string;
}

/**
 * `undefined`, with `work` never called, when the task can no longer be set. It runs tests only the
 * first time that the task meets a tree.
 */
export async function withStage<Result>(
  call: Call,
  task: PracticeTask,
  work: (stage: Stage) => Promise<Result>,
): Promise<Result | undefined> {
  const { ports, signal } = call;
  const ground = await groundFor(call);
  const { entries } = await catalogueOf(ports, ground, signal);
  const entry = entries.find(({ recipe }) => recipe.id === task.id);
  if (!entry) return undefined;

  const { recipe } = entry;
  let { trial } = entry;
  if (trial?.tree !== ground.treeKey || ('whole' in trial && !trial.whole)) {
    trial = await tryRecipe(ground, { recipe, signal });
    await ports.tasks.save({ id: recipe.id, recipe, trial });
  }
  if ('rejection' in trial) return undefined;

  const scene = await sceneOf(ground, recipe);
  if (typeof scene === 'string') return undefined;
  return work(await stageOf(ground, { recipe, scene, damage: trial }));
}

async function stageOf(
  ground: Ground,
  { recipe, scene, damage }: { recipe: Recipe; scene: Scene; damage: Damage },
): Promise<Stage> {
  const sound = ground.baseline;
  const broken = layered(scene.removals, scene.breakage);
  const brokenTree = treeOf(overlay(ground.snapshot, broken), ground.syntax);
  const results = damagedResults(sound.run.results, damage);
  const targets = plainestFirst(targetsOf(recipe, damage.failures), recipe);

  const { veils, ...hidden } = await hideTests(brokenTree, { recipe, targets, results });
  const mask = maskOf(hidden, results);
  // The sound tree's output would not be true of this one.
  const run = mask.run({ ...sound.run, results, output: '' });
  // The engine tells these lists' members apart by identity.
  const maskedById = new Map(results.map(({ id }, index) => [id, run.results[index]]));
  const masked = (tests: readonly TestResult[]): TestResult[] => [
    ...new Set(tests.flatMap(({ id }) => maskedById.get(id) ?? [])),
  ];

  const bench: Bench = {
    snapshot: overlay(ground.snapshot, layered(broken, await cutting(veils, brokenTree))),
    suite: stagedSuite(ground, { broken, veils, mask, run }),
    baseline: {
      run,
      failing: masked([...damage.failures, ...sound.failing]),
      setAside: sound.setAside.filter(({ id }) => !mask.hides(id)),
      needCompany: masked(sound.needCompany),
    },
    // Only the first few failures are told to a model, and a hidden one says nothing.
    targets: masked(
      targets.toSorted((a, b) => Number(mask.hides(a.id)) - Number(mask.hides(b.id))),
    ),
  };
  return {
    bench,
    reference: veiled(reversed(scene.breakage), veils),
    key: recipe.key ?? shortHash(recipe.id, 12),
  };
}

function cutting(veils: readonly Veil[], { snapshot }: Tree): Promise<Patch> {
  return Promise.all(
    veils.map(async ({ path, shown }) => {
      const before = (await snapshot.read(path)) ?? new Uint8Array();
      return { path, before, after: encodeLike(before, shown) };
    }),
  );
}

/** The reference as a candidate would have written it, in files without their hidden tests. */
function veiled(reference: Patch, veils: readonly Veil[]): Patch {
  return reference.map((change) => {
    const veil = veils.find(({ path }) => path === change.path);
    const hide = (bytes: Uint8Array | null): Uint8Array | null =>
      veil && bytes ? carried(bytes, { from: veil.real, to: veil.shown }) : bytes;
    return { path: change.path, before: hide(change.before), after: hide(change.after) };
  });
}
