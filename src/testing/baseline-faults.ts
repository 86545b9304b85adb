import { Fault } from '../base/fault';
import type { Remedy } from '../base/remedy';
import { endOf, escapeRegExp, listSome } from '../base/text/text';
import { dependenciesOf, readPackage } from './plan/packages';
import { inFolder, type Project } from './project';
import { isOwnPackage, missingPackagesIn } from './run/missing-imports';
import { needsNetwork } from './run/network-need';
import type { PlanOutcome } from './run/run-plan';
import type { StepOutcome } from './run/run-step';

const INSTALL = "Install the project's dependencies, check that the command works, and try again.";

/** What each tool prints when it, or something that it needs, is not installed. */
const NOT_INSTALLED: readonly (readonly [RegExp, string])[] = [
  [/^(?:\S*sh|make|env)\b.*: (?:command )?not found$/m, 'a program was not found'],
  [/^make\b.*(Error 127|No rule to make target)/m, 'make could not run its target'],
  [/is not recognized as an internal or external command/, 'a program was not found'],
  [/npx canceled due to missing packages|Command ".*" not found/, 'a program was not found'],
  [/^npm (ERR!|error) (code ENOENT|Missing script)/m, 'npm found no such script'],
  [/python[\d.]*(\.exe)?: No module named /, 'the test runner is not installed'],
  [/module lookup disabled by GOPROXY=off|missing go\.sum entry/, 'a Go module is not downloaded'],
  [/but --offline was specified|you're using offline mode/, 'a crate is not downloaded'],
  [/^error: .*toolchain '.*' is not installed/m, 'the Rust toolchain is not installed'],
  [/Cannot access .* in offline mode/, 'a Maven artifact is not downloaded'],
  [
    /No cached (version|resource) .* offline mode|Plugin \[id: .* was not found/,
    'a Gradle dependency is not downloaded',
  ],
  [/^Downloading \S+\/gradle-\S+\.zip$/m, "the wrapper's Gradle is not downloaded"],
  [/^error: no such (sub)?command: `nextest`/m, 'cargo-nextest is not installed'],
];

/** Throws unless the run is one that candidates can be judged against. */
export async function checkBaseline(
  project: Project,
  { run, steps }: PlanOutcome,
  timeoutSeconds: number,
): Promise<void> {
  for (const outcome of steps) {
    if (outcome.timedOut) {
      // The default limit gives way while tests keep ending.
      const seconds =
        run.durationMs > 1000 * timeoutSeconds + 60_000
          ? Math.round(run.durationMs / 1000)
          : timeoutSeconds;
      throw fault(
        outcome,
        `did not finish within ${seconds} s`,
        'Give a command that runs fewer tests and does not watch for changes, or raise the test timeout.',
        [{ kind: 'setting', name: 'tests.timeoutSeconds' }],
      );
    }
    if (outcome.missingFiles.length > 0) {
      throw fault(
        outcome,
        `names ${listSome(outcome.missingFiles)}, which does not exist`,
        'Create it, or correct the command.',
      );
    }
    const cause = await whyNotStarted(project, outcome);
    if (cause) throw fault(outcome, `could not start: ${cause}`, INSTALL);
    if (!outcome.complete && !ranSomething(outcome) && !blamesProject(project, outcome)) {
      throw fault(
        outcome,
        'reported no test results',
        'Check that it runs tests. If its runner was mistaken, set tests.runner in .grpo/config.json.',
      );
    }
  }

  const last = steps.findLast(({ step }) => step.role === 'test');
  const hasTests = steps.some(
    (outcome) =>
      outcome.step.role === 'test' &&
      (outcome.step.runner === 'exit-code' || !outcome.complete || ranSomething(outcome)),
  );
  const isBlocked = steps.some(({ step, exitCode }) => step.role === 'build' && exitCode !== 0);
  if (last && !hasTests && !isBlocked) {
    const fix = 'Write a test first, or set a test command that finds yours.';
    throw fault({ ...last, output: run.output }, 'found no tests', fix, [
      { kind: 'set-test-command' },
    ]);
  }
}

function ranSomething({ entries }: StepOutcome): boolean {
  return entries.some(({ kind }) => kind !== 'command');
}

/** A crash in the project's own code is something that a candidate can fix. */
function blamesProject(project: Project, { output, step, exitCode }: StepOutcome): boolean {
  const frames = [...output.matchAll(/([\w@./-]+\.\w+)(?::\d|", line \d)/g)];
  return (
    exitCode !== 0 &&
    frames.some(([, path = '']) => project.has(path) || project.has(inFolder(step.folder, path)))
  );
}

async function whyNotStarted(project: Project, outcome: StepOutcome): Promise<string | undefined> {
  const { exitCode, entries, output, step } = outcome;
  if (exitCode === 0 || entries.some(({ kind }) => kind === 'test')) return undefined;
  if (exitCode === 127 || exitCode === 9009) return 'a program was not found';
  if (exitCode === 126) return 'a program may not be executed';

  const text = [output, ...entries.map(({ failure }) => failure)].join('\n');
  const known = NOT_INSTALLED.find(([pattern]) => pattern.test(text));
  if (known) return known[1];

  // A module that the project does not declare may be the very code that is still to be written.
  for (const name of missingPackagesIn(text)) {
    if (await isDependency(project, step.folder, name)) return `${name} is not installed`;
  }
  return undefined;
}

async function isDependency(project: Project, folder: string, name: string): Promise<boolean> {
  const manifests = await Promise.all(['.', folder].map((at) => readPackage(project, at)));
  const isOwn = isOwnPackage(project, name);
  if (manifests.some((manifest) => manifest && dependenciesOf(manifest).includes(name))) {
    return !isOwn;
  }

  const lists = project.files.filter((path) =>
    /(^|\/)(requirements[^/]*\.txt|pyproject\.toml|setup\.cfg|Pipfile)$/.test(path),
  );
  const texts = await Promise.all(lists.map((path) => project.text(path)));
  const spelling = escapeRegExp(name).replaceAll('_', '[-_]');
  const requirement = new RegExp(`(^\\s*|["'])(py(thon-)?)?${spelling}(?![\\w.-])`, 'im');
  const withoutOwnName = (text: string): string =>
    text.replace(/^(name|packages|py[-_]modules|include) *=.*/gm, '');
  return (
    name === 'pytest' ||
    (!isOwn && texts.map(withoutOwnName).some((text) => requirement.test(text)))
  );
}

function fault(
  outcome: StepOutcome,
  problem: string,
  fix: string,
  remedies: readonly Remedy[] = [],
): Fault {
  const { step, output } = outcome;
  const command = step.line === step.command ? '' : ` (part of \`${step.command}\`)`;
  const folder = step.folder === '.' ? '' : ` in ${step.folder}`;
  const tail = endOf(output.trim().split('\n').slice(-20).join('\n'), 2000);
  const ending = tail ? ` Its output ended:\n${tail}` : '';
  const reason = `\`${step.line}\`${command}${folder} ${problem}.${ending}`;
  if (!needsNetwork(output, outcome)) return new Fault('tests', reason, fix, remedies);
  const offer = 'If it needs the network or a local service, allow that.';
  return new Fault('needs-network', reason, `${fix} ${offer}`, [
    { kind: 'allow-network' },
    ...remedies,
  ]);
}
