import { engineOver } from '../../src/app/engine';
import { seededRandom } from '../../src/base/random';
import { decodeText } from '../../src/base/text/text';
import type { Model } from '../../src/models/model';
import type { Suite } from '../../src/testing/suite';
import type { Snapshot } from '../../src/workspace/snapshot/snapshot';
import { memorySnapshot } from './memory-snapshot';
import { memoryStores } from './memory-store';
import { block } from './scripted-model';

export interface World {
  seed: number;
  config?: object;
  /** The chance that an attempt passes, given its task's base rate and its whole prompt. */
  chance: (base: number, prompt: string) => number;
  /** The steps that an attempt usually takes, given its prompt. Without it, each takes one. */
  steps?: (prompt: string) => number;
  /** What the reflector answers when it is asked for new instructions. */
  children?: () => string[];
  /** What it answers when it is asked for lessons. */
  lesson?: () => string;
}

export const host = {
  signal: new AbortController().signal,
  emit() {},
  confirmDownload: async () => false,
};

/** It passes task `job<n>` by chance, from the nth base rate. */
export function coinModel(
  { chance, steps, children = () => [], lesson }: Omit<World, 'seed'>,
  { bases, random },
): Model {
  function reply(prompt: string) {
    if (prompt.includes('"operations"')) {
      return JSON.stringify({
        operations: [lesson ? { op: 'add', text: lesson() } : { op: 'keep' }],
      });
    }
    if (prompt.includes('<instruction>')) {
      return children()
        .map((text) => `<instruction>${text}</instruction>`)
        .join('\n');
    }
    const base = bases[Number(/job(\d+)/.exec(prompt)[1])];
    return block('work.js', 'unsolved', random() < chance(base, prompt) ? 'right' : 'wrong');
  }

  return {
    name: 'simulated',
    profile: { window: 32_000, small: false, startsReplies: false, editFormat: 'blocks' },
    async complete({ messages }) {
      const prompt = messages.map(({ content }) => content).join('\n');
      const text = reply(prompt);
      const taken = steps && text.includes('SEARCH') ? scattered(steps(prompt), random) : 1;
      // Each step sends all the earlier ones again.
      const inputTokens = 3000 * taken + 200 * taken * (taken - 1);
      const usage = { inputTokens, outputTokens: 200 * taken, estimated: false, cost: null };
      return { text, cutOff: false, usage, steps: taken };
    },
  };
}

/** Log-normal, with a spread at which two tries of one task are a factor of two apart one time in six. */
export function scattered(steps: number, random: () => number): number {
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Math.max(1, Math.round(steps * Math.exp(0.35 * normal)));
}

/**
 * The real engine in a simulated repository, with a coin for a model. It shows whether the
 * bookkeeping finds effects that were planted, and says nothing about any real model.
 */
export function simulate({ seed, config, chance, steps, children }: World) {
  const random = seededRandom(`world ${seed}`);
  const snapshots: Snapshot[] = [];
  const bases: number[] = [];
  let clock = Date.UTC(2026, 0, 1);

  const model = coinModel({ chance, steps, children }, { bases, random });
  const stores = memoryStores({ repairs: 0, episodes: { enabled: false }, ...config });
  const engine = engineOver({
    ...stores,
    workspace: {
      snapshot: async () => snapshots.at(-1),
      lastApplied: async () => undefined,
      reopen: async (id) => snapshots.find((snapshot) => snapshot.id === id),
    },
    openSandboxes: async () => ({ kind: 'unavailable', why: 'It is a simulation.' }),
    openSuite: async (snapshot) => suiteOf([`job${snapshots.indexOf(snapshot)}`]),
    models: { connect: async () => ({ solver: model, reflector: model, close: async () => {} }) },
    syntax: { definitions: async () => [], newError: async () => undefined },
    now: () => new Date((clock += 1000)),
  });

  return {
    engine,
    random,
    store: stores.store,
    evolve: (parent) => engine.evolve({ parent, seed }, host),
    async solve(task: string, base: number) {
      bases.push(base);
      snapshots.push(memorySnapshot({ 'work.js': `// ${snapshots.length}\nunsolved\n` }));
      const run = await engine.solve({ task, files: ['work.js'], seed: random() }, host);
      const trouble =
        run.verdict === 'error' ? run.message : run.notices.find((n) => /failed/.test(n));
      if (trouble) throw new Error(trouble);
      return run;
    },
  };
}

export function suiteOf(names: string[]): Suite {
  const runOn = (patch, only?) => {
    const passes = patch.some(({ after }) => decodeText(after).includes('right'));
    const status = passes ? 'passed' : 'failed';
    const results = (only?.map(({ id }) => id) ?? names).map((name) => ({
      id: name,
      kind: 'test',
      name,
      unit: name,
      status,
      failure: 'It is not so.',
    }));
    return { end: 'complete', results, output: '', durationMs: 1, strayFiles: [] };
  };
  return {
    summary: {
      commands: [{ command: 'simulated', folder: '.', runner: 'simulated' }],
      byExitCodeOnly: false,
      confinement: { kind: 'confined', network: false },
    },
    baseline: async () => ({ run: runOn([]), cached: false }),
    run: async ({ patch, only }) => runOn(patch, only),
    commandFor: () => undefined,
    check: async () => [],
    checkTools: async () => [],
    notices: async () => true,
    protect: async (patch) => ({ patch, tests: [], withheld: [] }),
  };
}
