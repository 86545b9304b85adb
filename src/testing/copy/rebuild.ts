/**
 * Tests must never run the build output of code that a patch has since changed. So that output is
 * left out of the patch's runs. If the tests need it and nothing builds it, there is no verdict.
 */
import pLimit from 'p-limit';
import { Fault } from '../../base/fault';
import { clip, listSome } from '../../base/text/text';
import type { Loan } from '../../workspace/slots/slot';
import { failureKind } from '../failures';
import { packageManagerOf, readPackage, scriptOf } from '../plan/packages';
import { fixedSteps } from '../plan/plan';
import { inFolder, nearest, type Project } from '../project';
import type { Step } from '../step';
import type { TestRequest, TestResult, TestRun } from '../test-run';
import { outdatedBy, type BuildOutput } from './build-output';
import { extensionBuild } from './python-extensions';

export type Execute = (steps: readonly Step[], request: TestRequest & Loan) => Promise<TestRun>;

interface Rebuilding {
  readonly project: Project;
  readonly outputs: readonly BuildOutput[];
  /** The packages' own build scripts, which run only if the tests turn out to need them. */
  readonly builds: readonly Step[];
  readonly execute: Execute;
  readonly baseline: (signal: AbortSignal) => Promise<TestRun>;
}

const BUILD_SCRIPTS = ['build', 'compile', 'bundle'];

const SET_BUILD =
  'Set "tests": { "build": "…" } in .grpo/config.json to the command that builds it.';

export async function buildScriptsOf(
  project: Project,
  outputs: readonly BuildOutput[],
): Promise<Step[]> {
  const folders = new Set(outputs.map(({ owner }) => owner));
  const steps = [];
  for (const folder of folders) {
    const script = await buildScript(project, folder);
    // Some monorepos build all their packages with one script at the root, so that gets a turn too.
    if (!script && project.has(inFolder(folder, 'package.json'))) folders.add('.');

    const files = outputs.filter(({ owner }) => owner === folder).flatMap((one) => one.files);
    const command = script ?? (await extensionBuild(project, { folder, files }));
    steps.push(...(await fixedSteps(project, folder, command, 'build')));
  }
  return steps;
}

async function buildScript(project: Project, folder: string): Promise<string | undefined> {
  const manifest = await readPackage(project, folder);
  const script = BUILD_SCRIPTS.find((name) => scriptOf(manifest, name));
  return script && `${await packageManagerOf(project, folder)} run ${script}`;
}

export function withRebuilding(rebuilding: Rebuilding): Execute {
  const { project, outputs, execute, baseline } = rebuilding;
  const remedies = new Map<string, readonly Step[] | Fault>();
  const inTurn = pLimit(1);

  return async (steps, request) => {
    const outdated = outdatedBy(request.patch, outputs, project);
    if (outdated.length === 0) return execute(steps, request);

    const without = outdated.flatMap(({ files }) => files);
    const key = JSON.stringify(outdated.map(({ path }) => path));
    const before = await baseline(request.signal);
    // Most suites run the source, or build it themselves, and then a right patch shows that for free.
    const plain = remedies.has(key) ? undefined : await execute(steps, { ...request, without });
    if (plain && isFlawless(plain, { before, only: request.only })) return plain;

    const remedy = await inTurn(async () => {
      const found =
        remedies.get(key) ?? (await remedyFor(outdated, { ...rebuilding, steps, request }));
      remedies.set(key, found);
      return found;
    });
    if (remedy instanceof Fault) throw remedy;
    if (remedy.length === 0) return plain ?? execute(steps, { ...request, without });
    // A time limit that was taken from the baseline allows nothing for a build.
    return execute([...remedy, ...steps], { ...request, without, timeoutMs: undefined });
  };
}

/** The builds with which the unpatched code does as at baseline, when it lacks this output. */
async function remedyFor(
  outdated: readonly BuildOutput[],
  options: Rebuilding & { readonly steps: readonly Step[]; readonly request: TestRequest },
): Promise<readonly Step[] | Fault> {
  const {
    execute,
    steps,
    request: { signal },
  } = options;
  const before = await options.baseline(signal);
  const paths = outdated.map(({ path }) => path);
  const unpatched = { patch: [], without: outdated.flatMap(({ files }) => files), signal };

  /** A second run keeps a flaky test from deciding. */
  async function differences(plan: readonly Step[], run: TestRun): Promise<TestResult[]> {
    const first = changedIn(run, before.results, paths);
    if (first.length === 0) return [];
    return changedIn(await execute(plan, { ...unpatched, only: first }), first, paths);
  }

  if ((await differences(steps, await execute(steps, unpatched))).length === 0) return [];
  const folders = options.builds.map(({ folder }) => folder);
  const builds = options.builds.filter(({ folder }) =>
    outdated.some(({ owner }) => nearest(folders, owner) === folder),
  );
  const problem = `The tests run ${listSome(paths)}, which is built from code that the change edits`;
  if (builds.length === 0) {
    return new Fault(
      'tests',
      `${problem}, and nothing rebuilds it. So they cannot judge the change.`,
      SET_BUILD,
    );
  }

  const rebuilt = await execute([...builds, ...steps], unpatched);
  const failed = rebuilt.results.find(
    ({ name, status }) => status === 'failed' && builds.some(({ line }) => line === name),
  );
  const changed = await differences([...builds, ...steps], rebuilt);
  if (changed.length === 0) return builds;
  if (failed) {
    const reason = `${problem}, and \`${failed.name}\` fails on your unchanged code. ${clip(failed.failure ?? '', 500)}`;
    return new Fault('tests', reason, SET_BUILD);
  }
  const command = `\`${builds[0]?.command}\``;
  return new Fault(
    'tests',
    `${problem}. After ${command} on your unchanged code, these go differently, so they cannot judge the change: ${listSome(changed.map(({ id }) => id))}.`,
    `If your build is out of date, run ${command} and try again. ${SET_BUILD}`,
  );
}

function changedIn(
  run: TestRun,
  before: readonly TestResult[],
  paths: readonly string[],
): TestResult[] {
  const now = new Map(run.results.map((result) => [result.id, result]));
  return before.filter(({ id, status, failure = '' }) => {
    const again = now.get(id);
    if (again?.status !== status) return true;
    const text = again.failure ?? '';
    const missesOutput = paths.some((path) => text.includes(path) && !failure.includes(path));
    return missesOutput || failureKind(text) !== failureKind(failure);
  });
}

function isFlawless(
  run: TestRun,
  { before, only }: { before: TestRun; only?: readonly TestResult[] },
): boolean {
  const passing = new Set(
    run.results.filter(({ status }) => status === 'passed').map(({ id }) => id),
  );
  const expected = only ?? before.results.filter(({ status }) => status !== 'skipped');
  return (
    run.end === 'complete' &&
    run.results.every(({ status }) => status !== 'failed') &&
    expected.every(({ id, kind }) => kind !== 'test' || passing.has(id))
  );
}
