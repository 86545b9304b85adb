import { Fault } from '../../base/fault';
import { catalogueOf, type Catalogue } from './catalogue';
import { nextIdea } from './choice';
import { plainestFirst } from './hiding';
import { commitIdeas } from './ideas/commits';
import { functionIdeas } from './ideas/functions';
import { runIdeas } from './ideas/runs';
import {
  MOST_MISSES,
  paceOf,
  yieldOf,
  type Attempted,
  type Ending,
  type SourceYield,
} from './mining';
import { validateOwnTasks } from './own-trials';
import type { TaskCall } from './ports';
import { mineReplays } from './replay/mine';
import { symptomRequest } from './requests';
import { MINED_SOURCES, type Idea, type MinedSource, type Recipe } from './task';
import { indexTests, type TestIndex } from './test-index';
import { testedTreeFor, treeFor, type TestedTree } from './tested-tree';
import type { Rejection } from './trial';
import { targetsOf, tryRecipe } from './try-recipe';

export const DEFAULT_TASK_COUNT = 60;
export const MOST_TASKS = 1000;

export interface Goal {
  /** How many tasks to have in all. */
  readonly count?: number;
  /** All of them by default. */
  readonly sources?: readonly MinedSource[];
}

/** Tries ideas until there are enough tasks. Each outcome is stored at once, so nothing is tried twice. */
export async function mineTasks(
  call: TaskCall,
  goal: Goal,
): Promise<{ ending: Ending; sources: SourceYield[] }> {
  const attempts: Attempted[] = [];
  const ending = await dig(call, goal, attempts).catch((error: unknown): Ending => {
    if (error instanceof Fault && error.kind === 'budget') return 'out-of-time';
    throw error;
  });
  return { ending, sources: yieldOf(attempts) };
}

async function dig(call: TaskCall, goal: Goal, attempts: Attempted[]): Promise<Ending> {
  const { ports, signal } = call;
  const { count = DEFAULT_TASK_COUNT, sources = MINED_SOURCES } = goal;
  // A mistake in the user's own tasks should not have to wait for a slow suite.
  const catalogue = await catalogueOf(ports, await treeFor(call), signal);
  const tested = await testedTreeFor(call);
  const kept = await validateOwnTasks(call, { tested, catalogue, attempts });
  const total = kept.length + catalogue.replays.length;
  if (total >= count) return 'enough';
  if (tested.passing.length === 0) {
    if (total > 0) return 'exhausted';
    throw NOTHING_PASSES;
  }

  if (sources.includes('replay')) {
    const ending = await mineReplays(call, { tested, kept: total, count, attempts });
    if (ending === 'enough' || sources.every((source) => source === 'replay')) return ending;
  }
  const { replays } = await catalogueOf(ports, tested, signal);
  return breakCode(call, { tested, sources, count, kept, replays, attempts });
}

interface Breaking extends Required<Goal> {
  readonly tested: TestedTree;
  readonly kept: Recipe[];
  readonly replays: Catalogue['replays'];
  readonly attempts: Attempted[];
}

/** Makes up the number with tasks that break today's tree. */
async function breakCode(call: TaskCall, breaking: Breaking): Promise<Ending> {
  const { ports } = call;
  const { tested, sources, count, kept, replays, attempts } = breaking;
  const index = await indexTests(tested);
  const replayed = new Set(replays.map(({ replay }) => replay.commit));
  const ideas = (await ideasFrom(call, { tested, index, sources })).filter(
    ({ origin = '' }) => !replayed.has(origin),
  );
  const rejected = await rejectionsOn(call, tested);
  const onlyMutations = sources.every((source) => source === 'mutation');
  const total = (): number => replays.length + kept.length;
  const pace = paceOf(call, { kept: total(), count });

  for (let misses = 0; total() < count;) {
    const idea = nextIdea(ideas, { kept, rejected, onlyMutations });
    if (!idea) return 'exhausted';
    if (misses === MOST_MISSES) return 'fruitless';

    const began = ports.now().getTime();
    pace(total());
    const outcome = await validate(call, { tested, index, idea });
    const rejection = typeof outcome === 'string' ? outcome : undefined;
    if (typeof outcome === 'string') rejected.set(idea.id, outcome);
    else kept.push(outcome);
    misses = rejection ? misses + 1 : 0;
    attempts.push({ source: idea.source, rejection, ms: ports.now().getTime() - began });
  }
  return 'enough';
}

const NOTHING_PASSES = new Fault(
  'tests',
  'No test passes, and a practice task is made by breaking code that passes its tests.',
  'Get some tests to pass, or check the test command.',
  [{ kind: 'check-setup' }],
);

async function ideasFrom(
  call: TaskCall,
  { tested, index, sources }: { tested: TestedTree; index: TestIndex; sources: readonly string[] },
): Promise<Idea[]> {
  call.host.emit({ type: 'progress', progress: { what: 'Reading the source and its history…' } });
  const ideas = [
    ...(sources.includes('run') ? await runIdeas(call.ports.runs, tested) : []),
    ...(sources.includes('commit') ? await commitIdeas(call, tested) : []),
    ...(await functionIdeas(tested, index, call.signal)),
  ];
  return ideas.filter(({ source }) => sources.includes(source));
}

/** What was rejected with today's tests, and the tasks that have lapsed on today's tree. */
async function rejectionsOn(
  { ports }: TaskCall,
  tested: TestedTree,
): Promise<Map<string, Rejection>> {
  const rejected = new Map<string, Rejection>();
  for (const record of await ports.tasks.records()) {
    if ('rejection' in record) {
      if (record.tests === tested.testsKey) rejected.set(record.id, record.rejection);
    } else if ('rejection' in record.trial && record.trial.tree === tested.treeKey) {
      rejected.set(record.id, record.trial.rejection);
    }
  }
  return rejected;
}

async function validate(
  call: TaskCall,
  options: { tested: TestedTree; index: TestIndex; idea: Idea },
): Promise<Recipe | Rejection> {
  const { ports, signal } = call;
  const { tested, index, idea } = options;
  const { fallback, rank, ...draft } = idea;
  const trial = await tryRecipe(tested, { recipe: draft, asked: index.likelyFor(draft), signal });

  if ('rejection' in trial) {
    const { rejection } = trial;
    if (rejection === 'unloadable' && fallback) {
      return validate(call, { ...options, idea: { ...draft, rank, setup: fallback } });
    }
    await ports.tasks.save({ id: idea.id, rejection, tests: tested.testsKey });
    return rejection;
  }

  const targets = targetsOf(draft, trial.failures);
  const [plainest] = plainestFirst(targets, draft);
  const request = draft.request || (plainest ? symptomRequest(plainest) : '');
  const recipe = { ...draft, request, targets: targets.map(({ id }) => id).sort() };
  await ports.tasks.save({ id: recipe.id, recipe, trial });
  return recipe;
}
