import { decodeText } from '../../../src/base/text/text';
import { createSyntax } from '../../../src/code/syntax/syntax';
import { openStore } from '../../../src/library/store';
import { createModels } from '../../../src/models/connect';
import { withCall } from '../../../src/solve/call';
import { openRuns } from '../../../src/solve/runs/run-store';
import { createJudge } from '../../../src/solve/scoring/judge';
import { scoreOf } from '../../../src/solve/scoring/reward';
import { openSuite } from '../../../src/testing/suite';
import { withStage } from '../../../src/training/tasks/stage';
import type { Stage } from '../../../src/training/tasks/task';
import { openTaskStore } from '../../../src/training/tasks/task-store';
import { listTasks, mineAndList } from '../../../src/training/tasks/tasks';
import { openHistory } from '../../../src/workspace/history';
import { openWorkspace } from '../../../src/workspace/workspace';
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
    workspace,
    openSuite: suite,
    models: createModels({}, { cacheFolder, bundleFolder: 'dist', env }),
    runs: openRuns(root),
    syntax: createSyntax(),
    store: openStore({ root }),
    history: openHistory({ root }),
    tasks: openTaskStore({ root }),
    now: () => new Date(),
  };
  const host = { signal, emit() {}, confirmDownload: async () => false };

  return {
    ...repository,
    cacheFolder,
    ports,
    /** Every test run but the sound tree's baseline. */
    runs,
    tasks: () => listTasks(ports),
    mine: (request = {}) => mineAndList(ports, request, host),
    call: (work, changes = {}) => withCall({ ports, host: { ...host, ...changes } }, work),
    stage: (task, work) => withCall({ ports, host }, (call) => withStage(call, task, work)),
  };
}

export async function shownText({ testbed }: Stage, path: string) {
  return decodeText(await testbed.snapshot.read(path));
}

/** All that a candidate could be told before it edits. */
export async function everythingShown(stage: Stage) {
  const { snapshot, baseline, targets, suite } = stage.testbed;
  const files = await Promise.all(snapshot.files.map((path) => shownText(stage, path)));
  return [...files, JSON.stringify([baseline, targets, await suite.baseline(signal)])].join('\n');
}

/** Protects and judges a patch, as a candidate's is. */
export async function judged({ testbed }: Stage, edits) {
  const options = { baseline: testbed.baseline.run.results, unlocked: [] };
  const { patch, withheld } = await testbed.suite.protect(edits, options);
  const { judge, rubric } = createJudge(testbed);
  const judgement = await judge(patch, signal);
  return { ...judgement, ...scoreOf(judgement.outcome, rubric), withheld };
}
