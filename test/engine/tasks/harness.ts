import { openSuite } from '../../../src/adapters/runners/suite';
import { openHistory } from '../../../src/adapters/history';
import { openStore } from '../../../src/adapters/store/store';
import { openTaskStore } from '../../../src/adapters/store/task-store';
import { createSyntax } from '../../../src/adapters/syntax/syntax';
import { openWorkspace } from '../../../src/adapters/workspace/workspace';
import { scoreOf } from '../../../src/core/reward';
import { decodeText } from '../../../src/core/text';
import { withCall } from '../../../src/engine/call';
import { createJudge } from '../../../src/engine/solve/judge';
import { taskUseCases } from '../../../src/engine/tasks/api';
import { withStage, type Stage } from '../../../src/engine/tasks/stage';
import { makeRepository, temporaryFolder } from '../../support/repository';
import { runnerEnvironment } from '../../support/toolchains';

export const signal = new AbortController().signal;

/** A real repository, with the engine's task side over real git, runners and parsers. */
export function quarry(files: Record<string, string>) {
  const repository = makeRepository(files);
  const { root } = repository;
  const env = runnerEnvironment();
  const cacheFolder = temporaryFolder('cache');
  const { openSlots, ...workspace } = openWorkspace({ root, cacheFolder, env });
  const runs = [];

  async function suite(snapshot, config) {
    const slots = await openSlots(snapshot, { ...config, confine: true });
    const real = await openSuite({ snapshot, slots, config, env });
    return { ...real, run: (request) => (runs.push(request), real.run(request)) };
  }

  const ports = {
    workspace: { ...workspace, suite },
    syntax: createSyntax(),
    store: openStore({ root }),
    history: openHistory({ root }),
    tasks: openTaskStore({ root }),
    now: () => new Date(),
  };
  const host = { signal, emit() {}, confirmDownload: async () => false };
  const { mine, tasks } = taskUseCases(ports);

  return {
    ...repository,
    cacheFolder,
    ports,
    /** Every test run but the sound tree's baseline. */
    runs,
    tasks,
    mine: (request = {}) => mine(request, host),
    call: (work, changes = {}) => withCall({ ports, host: { ...host, ...changes } }, work),
    stage: (task, work) => withCall({ ports, host }, (call) => withStage(call, task, work)),
  };
}

export async function shownText({ bench }: Stage, path: string) {
  return decodeText(await bench.snapshot.read(path));
}

/** All that a candidate could be told before it edits. */
export async function everythingShown(stage: Stage) {
  const { snapshot, baseline, targets, suite } = stage.bench;
  const files = await Promise.all(snapshot.files.map((path) => shownText(stage, path)));
  return [...files, JSON.stringify([baseline, targets, await suite.baseline(signal)])].join('\n');
}

/** Protects and judges a patch, as a candidate's is. */
export async function judged({ bench }: Stage, edits) {
  const options = { baseline: bench.baseline.run.results, unlocked: [] };
  const { patch, withheld } = await bench.suite.protect(edits, options);
  const { judge, rubric } = createJudge(bench);
  const judgement = await judge(patch, signal);
  return { ...judgement, ...scoreOf(judgement.outcome, rubric), withheld };
}
