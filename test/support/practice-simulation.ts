import { engineOver } from '../../src/app/engine';
import { seededRandom } from '../../src/base/random';
import { memorySnapshot } from './memory-snapshot';
import { memoryStores } from './memory-store';
import { coinModel, host, suiteOf, type World } from './simulation';

/** The real `train` and `evaluate`, on so many tasks of each split, with a coin for a model. */
export function simulatePractice(world: World, amounts: Record<string, number>) {
  const random = seededRandom(`world ${world.seed}`);
  const tasks = Object.entries(amounts)
    .flatMap(([split, amount]) => Array<string>(amount).fill(split))
    .map((split, n) => ({
      id: `user-${n}`,
      request: `Do job${n} in work.js.`,
      targets: [`job${n}`],
      split,
    }));
  const model = coinModel(world, { bases: tasks.map(() => 0.1 + 0.6 * random()), random });
  const snapshot = memorySnapshot({ 'work.js': 'unsolved\n' });
  const [trials, records] = [new Map(), new Map()];
  let clock = Date.UTC(2026, 0, 1);

  const stores = memoryStores({ episodes: { enabled: false }, ...world.config });
  const engine = engineOver({
    ...stores,
    workspace: {
      snapshot: async () => snapshot,
    },
    openSandboxes: async () => ({ kind: 'unavailable', why: 'It is a simulation.' }),
    openSuite: async () => suiteOf(tasks.flatMap(({ targets }) => targets)),
    tasks: {
      own: async () => ({ tasks, problems: [] }),
      records: async () => [...trials.values()],
      save: async (record) => void trials.set(record.id, record),
      isUnfinished: async () => false,
    },
    practice: {
      read: async (kind) => records.get(kind),
      readResult: async () => undefined,
      write: async (record) => void records.set(record.kind, record),
      alone: (_, work) => work(),
    },
    models: { connect: async () => ({ solver: model, reflector: model, close: async () => {} }) },
    syntax: { definitions: async () => [], newError: async () => undefined },
    now: () => new Date((clock += 1000)),
  });
  return {
    engine,
    store: stores.store,
    train: (request) => engine.train({ seed: world.seed, ...request }, host),
    evaluate: (request) => engine.evaluate({ seed: world.seed, ...request }, host),
  };
}

/** What an evaluation concludes of one lesson with a planted effect. */
export async function evaluationOfLesson(seed: number, { tasks, worth, candidates = 4 }) {
  const chance = (base, prompt) => base + (prompt.includes('knack') ? worth : 0);
  const { store, evaluate } = simulatePractice({ seed, chance }, { sealed: tasks });
  const lesson = {
    text: 'When working, use the knack.',
    status: 'approved',
    paths: [],
    supersedes: [],
  };
  await store.change(() => ({ addLessons: [lesson] }));
  return (await evaluate({ arms: ['nothing', 'lessons'], candidates })).conclusion;
}
