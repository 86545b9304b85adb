import { join } from 'node:path';
import * as z from 'zod';
import { groupBy } from '../base/collections';
import { shortHash } from '../base/hash';
import type { Patch } from '../base/patch';
import type { Loan, Slot, Slots } from '../workspace/slots/slot';
import type { Snapshot } from '../workspace/snapshot/snapshot';
import { checkBaseline } from './baseline-faults';
import { diskCache } from './cache';
import { createChecks, NO_CHECKS, type Checks } from './checks/checks';
import { DEFAULT_TEST_TIMEOUT_SECONDS, type TestConfig } from './config';
import { buildOutputsAmong } from './copy/build-output';
import { createCopyCheck, rebuiltIn } from './copy/copy-check';
import { needSchema, type Need } from './copy/need';
import { buildScriptsOf, withRebuilding, type Execute } from './copy/rebuild';
import { canaryPatch, sawCanary } from './copy/self-check';
import { toolVersions } from './environments/tool-versions';
import { secretMaskOf } from './masking';
import { oneTestCommand, oneTestPlan } from './one-test';
import { planTests } from './plan/plan';
import { openProject } from './project';
import { protect, type Protected, type ProtectOptions } from './protection/protect';
import { recipeOfPlan, type TestRecipe } from './recipe';
import { runFindingHangs, runPastHangs } from './run/past-hangs';
import { runPlan, type PlanOptions, type PlanOutcome } from './run/run-plan';
import { createSteadyIds } from './run/steady-ids';
import { runnerNamed } from './runners/runners';
import type { Step } from './step';
import type { SuiteSummary, TestRequest, TestResult, TestRun } from './test-run';

/** Raise it when ids or statuses are worked out differently, so that cached baselines lapse. */
const RESULTS_VERSION = 11;

const DEFAULT_CHECK_TIMEOUT_SECONDS = 120;

/** By default, a baseline whose tests keep ending may take this many times the timeout. */
const LONGEST_BASELINE = 12;

const completeRun: z.ZodType<TestRun> = z.object({
  end: z.literal('complete'),
  results: z.array(
    z.object({
      id: z.string(),
      kind: z.enum(['test', 'load', 'command']),
      name: z.string(),
      unit: z.string(),
      file: z.string().optional(),
      isUncounted: z.boolean().optional(),
      step: z.number().optional(),
      status: z.enum(['passed', 'failed', 'skipped']),
      failure: z.string().optional(),
      findings: z.array(z.string()).optional(),
      lacksSnapshot: z.boolean().optional(),
      missingPackage: z.string().optional(),
    }),
  ),
  output: z.string(),
  durationMs: z.number(),
  strayFiles: z.array(z.string()),
  rebuiltFiles: z.array(z.string()).optional(),
  failedConnections: z.number().optional(),
  hangLimitMs: z.number().optional(),
});

type Attempt = TestRequest & Loan & Pick<PlanOptions, 'trace' | 'watch'>;

type BaselineRequest = Pick<TestRequest, 'onProgress'> & { readonly fresh?: boolean };

export interface PlannedSuite extends Suite {
  readonly recipe: TestRecipe;
}

export async function openSuite(options: {
  snapshot: Snapshot;
  slots: Slots;
  config: TestConfig;
  env: NodeJS.ProcessEnv;
}): Promise<PlannedSuite> {
  const { snapshot, slots, config, env } = options;
  const { origin, originTop } = slots;
  const project = openProject(snapshot, {
    origin,
    originTop,
    env,
    environment: config.environment,
  });
  const { steps: plan, notRun } = await planTests(project, config);
  // A build that the user has set is trusted to bring all output up to date.
  const outputs = config.build ? [] : buildOutputsAmong(project, slots.ignoredFiles);
  const builds = await buildScriptsOf(project, outputs);

  const tools = await toolVersions(project, plan);

  const key = keyOf(RESULTS_VERSION, slots.key, slots.confinement, config, plan, tools);
  const baselines = diskCache(join(slots.cacheFolder, 'baselines'), completeRun);
  const selfChecks = diskCache(join(slots.cacheFolder, 'self-checks'), z.boolean());
  const mask = secretMaskOf(project, slots);
  const withSteadyIds = createSteadyIds();
  const { timeoutSeconds = DEFAULT_TEST_TIMEOUT_SECONDS } = config;
  let known: TestRun | undefined;

  /** A limit that the user chose holds as it is. The default makes room for a suite that is only slow. */
  function limitsFor({ timeoutMs = Infinity }: Pick<TestRequest, 'timeoutMs'>): {
    limitMs: number;
    quietMs?: number;
  } {
    const usualMs = timeoutSeconds * 1000;
    if (config.timeoutSeconds !== undefined) return { limitMs: usualMs };
    if (!known)
      return { limitMs: Math.min(timeoutMs, LONGEST_BASELINE * usualMs), quietMs: usualMs };
    return { limitMs: Math.min(timeoutMs, Math.max(usualMs, 3 * known.durationMs)) };
  }

  function attempt(
    steps: readonly Step[],
    { patch, signal, without, standIns, ...request }: Attempt,
  ): Promise<PlanOutcome> {
    const { limitMs, quietMs } = limitsFor(request);
    // The wait that shows a test to hang is not the suite's own time.
    const timeoutMs = limitMs + (request.watch?.limitMs ?? 0);
    const use = async (slot: Slot): Promise<PlanOutcome> => {
      const baseline = known?.results;
      const outcome = await runPlan(steps, {
        ...request,
        project,
        slot,
        mask,
        timeoutMs,
        quietMs,
        baseline,
      });
      signal.throwIfAborted();
      if (!request.trace) return outcome;
      return { ...outcome, run: { ...outcome.run, rebuiltFiles: rebuiltIn(slot, slots.withheld) } };
    };
    return slots.withSlot(patch, signal, use, { without, standIns });
  }

  function execute(steps: readonly Step[], request: Attempt): Promise<PlanOutcome> {
    const limitMs = known?.hangLimitMs;
    if (limitMs === undefined) return attempt(steps, request);
    return runPastHangs((watch) => attempt(steps, { ...request, watch }), { limitMs });
  }

  async function baseline(
    signal: AbortSignal,
    { fresh = false, onProgress }: BaselineRequest = {},
  ): ReturnType<Suite['baseline']> {
    signal.throwIfAborted();
    known = fresh ? undefined : await baselines.get(key);
    const cached = known !== undefined;
    const run = known ?? (await takeBaseline({ signal, onProgress }));
    return { run, cached, needs: await copyCheck.needsIn(run, signal) };
  }

  async function takeBaseline(request: Omit<TestRequest, 'patch'>): Promise<TestRun> {
    const outcome = await runFindingHangs(
      (watch) => attempt(plan, { ...request, patch: [], trace: true, watch }),
      timeoutSeconds * 1000,
    );
    await checkBaseline(project, outcome, timeoutSeconds).catch(copyCheck.blameCopy);
    known = outcome.run;
    if (known.end === 'complete') await baselines.set(key, known);
    return known;
  }

  const runSteps: Execute = async (steps, request) => {
    const { run } = await execute(steps, request);
    if (!known) return run;
    return withSteadyIds(run, {
      baseline: known.results,
      runUnpatched: async (only) =>
        request.patch.length === 0
          ? run
          : (await execute(steps, { ...request, patch: [], only })).run,
    });
  };

  const runRebuilt = withRebuilding({
    project,
    outputs,
    builds,
    execute: runSteps,
    baseline: async (signal) => known ?? (await baseline(signal)).run,
  });

  const copyCheck = createCopyCheck({
    project,
    snapshot,
    withheld: slots.withheld,
    run: (request) => runSteps(plan, request),
    async runAlone(test, signal) {
      const steps = oneTestPlan(plan, test);
      const only = steps ? undefined : [test];
      return (await execute(steps ?? plan, { patch: [], only, signal })).run;
    },
    remembered: { cache: diskCache(join(slots.cacheFolder, 'needs'), z.array(needSchema)), key },
  });

  async function notices(
    paths: readonly string[],
    request: Omit<TestRequest, 'patch'>,
  ): Promise<boolean> {
    if (paths.length === 0) return true;
    const sorted = [...new Set(paths)].sort();
    const question = keyOf(key, sorted, request.only?.map(({ id }) => id).sort());
    const cached = await selfChecks.get(question);
    if (cached !== undefined) return cached;

    const { results } = known ?? (await baseline(request.signal)).run;
    const patch = await canaryPatch(snapshot, sorted);
    const steps = request.only?.length ? plan : plan.filter(({ role }) => role !== 'check');
    const run = await runRebuilt(steps, { ...request, patch });
    const answer = sawCanary(run, { baseline: results, only: request.only });
    if (run.end !== 'timeout') await selfChecks.set(question, answer);
    return answer;
  }

  const timeoutMs = (config.timeoutSeconds ?? DEFAULT_CHECK_TIMEOUT_SECONDS) * 1000;
  const checks = createChecks({ project, snapshot, slots, plan, outputs, mask, key, timeoutMs });

  return {
    ...(config.lint ? checks : NO_CHECKS),
    summary: { ...summaryOf(plan, slots), ...(notRun.length > 0 && { notRun }) },
    recipe: recipeOfPlan([...builds, ...plan], config, slots.confinement),
    baseline,
    notices,
    commandFor: (test) => oneTestCommand(plan, test),
    run: (request) => runRebuilt(plan, request),
    protect: (patch, protection) =>
      protect(patch, { ...protection, project, plan: [...builds, ...plan] }),
  };
}

function keyOf(...parts: unknown[]): string {
  return shortHash(JSON.stringify(parts), 32);
}

function summaryOf(plan: readonly Step[], { confinement }: Slots): SuiteSummary {
  const tests = plan.filter(({ role }) => role === 'test');
  const groups = [...groupBy(tests, ({ command, folder }) => `${folder} ${command}`).values()];
  const labelsOf = (steps: readonly Step[]): string =>
    [...new Set(steps.map(({ runner }) => runnerNamed(runner).label))].join(', ');
  return {
    commands: groups.flatMap((steps) =>
      steps
        .slice(0, 1)
        .map(({ command, folder }) => ({ command, folder, runner: labelsOf(steps) })),
    ),
    byExitCodeOnly: tests.some(({ runner }) => runner === 'exit-code'),
    confinement,
  };
}

export interface Suite extends Checks {
  readonly summary: SuiteSummary;
  /** The whole suite on the untouched snapshot, from the cache when nothing has changed, unless `fresh`. */
  baseline(
    signal: AbortSignal,
    options?: BaselineRequest,
  ): Promise<{ readonly run: TestRun; readonly cached: boolean; readonly needs?: readonly Need[] }>;
  /** Tests the snapshot plus a patch in a slot, waiting for one to be free. */
  run(request: TestRequest): Promise<TestRun>;
  /**
   * The self-check: breaks these files in a slot and tells whether the tests notice. They do not
   * when they run a stale build, or never load the files. The answer is cached.
   */
  notices(paths: readonly string[], request: Omit<TestRequest, 'patch'>): Promise<boolean>;
  /** What to type at the workspace's root to run just this test, where its runner has a way. */
  commandFor(test: TestResult): string | undefined;
  /** Leaves the user's version of each protected file, or part of a file, that is not unlocked. */
  protect(patch: Patch, options: ProtectOptions): Promise<Protected>;
}
