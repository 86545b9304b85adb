import { applyPatch, structuredPatch } from 'diff';
import { shortHash } from '../../base/hash';
import { layered, reversed, type FileChange, type Patch } from '../../base/patch';
import { encodeLike } from '../../base/text/saved-text';
import { decodeText } from '../../base/text/text';
import type { Testbed } from '../../solve/scoring/testbed';
import type { Suite } from '../../testing/suite';
import type { TestResult, TestRun } from '../../testing/test-run';
import { catalogueOf } from './catalogue';
import { hideTests, type HiddenPart } from './hidden-tests';
import { plainestFirst } from './hiding';
import { maskOf, type Mask } from './masking';
import { overlay } from './overlay';
import type { TaskCall } from './ports';
import { withReplayStage } from './replay/stage';
import type { PracticeTask, Recipe, Stage } from './task';
import { changesFor, type TaskChanges } from './task-changes';
import { testedTreeFor, type TestedTree } from './tested-tree';
import { treeOf, type Tree } from './tree';
import { damagedResults, type Damage } from './trial';
import { targetsOf, tryRecipe } from './try-recipe';

/**
 * `undefined`, with `work` never called, when the task can no longer be set. It runs tests only the
 * first time that the task meets a tree.
 */
export async function withStage<Result>(
  call: TaskCall,
  task: PracticeTask,
  work: (stage: Stage) => Promise<Result>,
): Promise<Result | undefined> {
  const { ports, signal } = call;
  const tested = await testedTreeFor(call);
  const { entries, replays } = await catalogueOf(ports, tested, signal);
  const replay = replays.find(({ id }) => id === task.id);
  if (replay) return withReplayStage(call, replay, work);

  const entry = entries.find(({ recipe }) => recipe.id === task.id);
  if (!entry) return undefined;

  const { recipe } = entry;
  let { trial } = entry;
  if (trial?.tree !== tested.treeKey || ('whole' in trial && !trial.whole)) {
    trial = await tryRecipe(tested, { recipe, signal });
    await ports.tasks.save({ id: recipe.id, recipe, trial });
  }
  if ('rejection' in trial) return undefined;

  const changes = await changesFor(tested, recipe);
  if (typeof changes === 'string') return undefined;
  return work(await stageOf(tested, { recipe, changes, damage: trial }));
}

async function stageOf(
  tested: TestedTree,
  { recipe, changes, damage }: { recipe: Recipe; changes: TaskChanges; damage: Damage },
): Promise<Stage> {
  const sound = tested.baseline;
  const broken = layered(changes.removals, changes.breakage);
  const brokenTree = treeOf(overlay(tested.snapshot, broken), tested.syntax);
  const results = damagedResults(sound.run.results, damage);
  const targets = plainestFirst(targetsOf(recipe, damage.failures), recipe);

  const { hiddenParts, ...hidden } = await hideTests(brokenTree, { recipe, targets, results });
  const mask = maskOf(hidden, results);
  // The sound tree's output would not be true of this one.
  const run = mask.run({ ...sound.run, results, output: '' });
  // The engine tells these lists' members apart by identity.
  const maskedById = new Map(results.map(({ id }, index) => [id, run.results[index]]));
  const masked = (tests: readonly TestResult[]): TestResult[] => [
    ...new Set(tests.flatMap(({ id }) => maskedById.get(id) ?? [])),
  ];

  const testbed: Testbed = {
    snapshot: overlay(tested.snapshot, layered(broken, await cutting(hiddenParts, brokenTree))),
    suite: stagedSuite(tested, { broken, hiddenParts, mask, run }),
    baseline: {
      run,
      failing: masked([...damage.failures, ...sound.failing]),
      flaky: sound.flaky.filter((id) => !mask.hides(id)),
      needCompany: masked(sound.needCompany),
      needs: sound.needs.filter(({ id, lacks }) => lacks.network && !mask.hides(id)),
    },
    // Only the first few failures are told to a model, and a hidden one says nothing.
    targets: masked(
      targets.toSorted((a, b) => Number(mask.hides(a.id)) - Number(mask.hides(b.id))),
    ),
  };
  return {
    testbed,
    reference: withoutHidden(reversed(changes.breakage), hiddenParts),
    key: recipe.key ?? shortHash(recipe.id, 12),
  };
}

function cutting(hiddenParts: readonly HiddenPart[], { snapshot }: Tree): Promise<Patch> {
  return Promise.all(
    hiddenParts.map(async ({ path, shown }) => {
      const before = (await snapshot.read(path)) ?? new Uint8Array();
      return { path, before, after: encodeLike(before, shown) };
    }),
  );
}

/** The reference as a candidate would have written it, in files without their hidden tests. */
function withoutHidden(reference: Patch, hiddenParts: readonly HiddenPart[]): Patch {
  return reference.map((change) => {
    const part = hiddenParts.find(({ path }) => path === change.path);
    const hide = (bytes: Uint8Array | null): Uint8Array | null =>
      part && bytes ? carried(bytes, { from: part.real, to: part.shown }) : bytes;
    return { path: change.path, before: hide(change.before), after: hide(change.after) };
  });
}

/** The sound tree's suite, made to test the broken tree, hidden tests included, and to tell nothing of them. */
function stagedSuite(
  { suite, baseline }: TestedTree,
  options: {
    readonly broken: Patch;
    readonly hiddenParts: readonly HiddenPart[];
    readonly mask: Mask;
    readonly run: TestRun;
  },
): Suite {
  const { broken, hiddenParts, mask, run } = options;

  /** Rust keeps tests in the very file that a candidate edits. */
  function withHidden(change: FileChange): FileChange {
    const part = hiddenParts.find(({ path }) => path === change.path);
    if (!part || !change.after) return change;
    return { ...change, after: carried(change.after, { from: part.shown, to: part.real }) };
  }

  return {
    summary: suite.summary,
    baseline: () => Promise.resolve({ run, cached: true }),
    async run(request) {
      const patch = layered(broken, request.patch.map(withHidden));
      const only = request.only?.map((test) => mask.real(test));
      return mask.run(await suite.run({ ...request, patch, only }));
    },
    notices: (paths, request) =>
      suite.notices(paths, { ...request, only: request.only?.map((test) => mask.real(test)) }),
    async check(patch, signal) {
      const findings = await suite.check(layered(broken, patch.map(withHidden)), signal);
      // A finding in any other file could be the breakage's, or tell of a hidden test.
      const own = patch.filter(({ path }) => !hiddenParts.some((part) => part.path === path));
      return findings.filter((finding) => own.some(({ path }) => path === finding.path));
    },
    checkTools: (signal) => suite.checkTools(signal),
    commandFor: (test) => (mask.real(test).id === test.id ? suite.commandFor(test) : undefined),
    protect: (patch, { unlocked }) =>
      suite.protect(patch, { baseline: baseline.run.results, unlocked }),
  };
}

/** Makes the change between two versions of a file in a third, or leaves that as it is if it cannot. */
function carried(bytes: Uint8Array, { from, to }: { from: string; to: string }): Uint8Array {
  const change = structuredPatch('', '', from, to, undefined, undefined, { context: 1 });
  const text = applyPatch(decodeText(bytes), change);
  return text === false ? bytes : encodeLike(bytes, text);
}
