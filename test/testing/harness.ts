import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { configSchema } from '../../src/library/config';
import { environmentFor } from '../../src/testing/environments/environment';
import { openProject } from '../../src/testing/project';
import type { Step } from '../../src/testing/step';
import { openSuite } from '../../src/testing/suite';
import type { TestResult, TestRun } from '../../src/testing/test-run';
import type { Snapshot } from '../../src/workspace/snapshot/snapshot';
import { openWorkspace } from '../../src/workspace/workspace';
import { makeRepository, temporaryFolder } from '../support/repository';
import { runnerEnvironment } from '../support/toolchains';

export const signal = new AbortController().signal;

const snapshots: Snapshot[] = [];
after(() => Promise.all(snapshots.map((snapshot) => snapshot.close())));

interface Options {
  config?: object;
  confine?: boolean;
  cacheFolder?: string;
  /** Go compiles its standard library anew for each cache, which takes longer than the tests. */
  sharesBuilds?: boolean;
  /** A folder whose programs come first on the path. */
  programs?: string;
}

/** A real repository of these files, at a path that needs quoting. */
export function repositoryOf(files: Record<string, string>) {
  return makeRepository(files, join(temporaryFolder(), 'my café'));
}

let shared: { root: string; cacheFolder: string } | undefined;

export function suiteOf(files: Record<string, string>, options: Options = {}) {
  if (!options.sharesBuilds) return suiteAt(repositoryOf(files).root, options);

  shared ??= { root: join(temporaryFolder(), 'my café'), cacheFolder: temporaryFolder('a cache') };
  rmSync(shared.root, { recursive: true, force: true });
  makeRepository(files, shared.root);
  return suiteAt(shared.root, { ...options, cacheFolder: shared.cacheFolder });
}

export async function suiteAt(root: string, options: Options = {}) {
  const { confine = true, cacheFolder = temporaryFolder('a cache') } = options;
  const env = runnerEnvironment();
  if (options.programs) env.PATH = `${options.programs}:${env.PATH}`;
  const config = configSchema.parse({ tests: options.config ?? {} }).tests;
  const workspace = openWorkspace({ root, cacheFolder, env });
  const snapshot = await workspace.snapshot({});
  snapshots.push(snapshot);
  const slots = await workspace.openSlots(snapshot, { ...config, confine });
  const suite = await openSuite({ snapshot, slots, config, env });
  const patchOf = (files: Record<string, string>) =>
    Promise.all(
      Object.entries(files).map(async ([path, text]) => ({
        path,
        before: (await snapshot.read(path)) ?? null,
        after: Buffer.from(text),
      })),
    );

  return {
    suite,
    /** Runs a line as a person would, at the root of a copy that has these files changed. */
    type: async (line: string, files: Record<string, string> = {}) =>
      slots.withSlot(await patchOf(files), signal, async (slot) => {
        const project = openProject(snapshot, { ...slots, env, environment: [] });
        const step = { folder: '.', env: {}, source: line, line } as Step;
        const place = { project, step, slot, scratch: slot.scratch };
        return slot.run({
          line,
          folder: '.',
          timeoutMs: 120_000,
          ...(await environmentFor(place)),
        });
      }),
    baseline: async () => (await suite.baseline(signal)).run,
    /** Runs the suite with these files written over the snapshot's. */
    run: async (files: Record<string, string>, only?: readonly TestResult[]) =>
      suite.run({ patch: await patchOf(files), only, signal }),
  };
}

export function statuses({ results }: TestRun) {
  return Object.fromEntries(results.map(({ id, status }) => [id, status]));
}

export function resultOf(run: TestRun, id: string) {
  const result = run.results.find((candidate) => candidate.id === id);
  if (result) return result;
  throw new Error(`No result "${id}" among ${JSON.stringify(statuses(run))}\n${run.output}`);
}
