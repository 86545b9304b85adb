import { Fault } from '../../base/fault';
import type { TestConfig } from '../config';
import { folderHolds, inFolder, type Project } from '../project';
import type { Step } from '../step';
import { defaultSuites } from './default-command';
import { expand, wholePart, type Part, type Scope } from './expand';

type Commands = TestConfig['packages'][string];

type Located = readonly [folder: string, commands: Commands];

export interface TestPlan {
  /** Every command of a whole run, in order. */
  readonly steps: readonly Step[];
  /** The test commands of other languages, which are not among them. */
  readonly notRun: readonly string[];
}

export async function planTests(project: Project, config: TestConfig): Promise<TestPlan> {
  const packages = Object.entries(config.packages).map(([name, commands]): Located => [
    packageFolder(project, name),
    commands,
  ]);
  const isRootTested = packages.length === 0 || config.command;
  const { tested = [], notRun = [] } = isRootTested ? await rootSuites(project, config) : {};
  const all = [['.', config] as const, ...packages];

  const steps = await Promise.all([
    ...all.map(([folder, { build }]) => fixedSteps(project, folder, build, 'build')),
    ...[...tested, ...packages].map(([folder, commands]) => testSteps(project, folder, commands)),
    ...all.map(([folder, { check }]) => fixedSteps(project, folder, check, 'check')),
  ]);
  return { steps: steps.flat(), notRun };
}

/** A suite that the user does not use is left out, since one that cannot start would stop all. */
async function rootSuites(
  project: Project,
  config: Commands,
): Promise<{ tested: Located[]; notRun?: string[] }> {
  if (config.command) return { tested: [['.', config]] };
  const found = await defaultSuites(project, '.');
  if (found.length === 0) throw noTestCommand('.');

  // A runner or a report that the user has named is that of one command.
  const isOne = config.runner ?? config.report;
  const chosen = isOne ? found.slice(0, 1) : found.filter(({ isInUse }) => isInUse);
  const tested: Located[] = [];
  for (const { command, modules } of chosen) {
    const folders = (await modules?.(project)) ?? [];
    for (const folder of folders.length > 0 ? folders : ['.']) {
      tested.push([folder, { ...config, command }]);
    }
  }
  const notRun = found.filter((suite) => !chosen.includes(suite)).map(({ command }) => command);
  return { tested, notRun };
}

export function describeNotRun(commands: readonly string[]): string {
  const named = commands.map((command) => `\`${command}\``).join(' and ');
  return `Not run: ${named}. To test every language, join their commands with && in "tests.command".`;
}

function packageFolder(project: Project, name: string): string {
  const folder = inFolder(name.replaceAll('\\', '/'));
  if (project.files.some((path) => path !== folder && folderHolds(folder, path))) return folder;
  throw new Fault(
    'usage',
    `tests.packages names "${name}", which is not a folder of this workspace.`,
    'In .grpo/config.json, give each package as a folder relative to the workspace root.',
  );
}

function scopeOf(command: string, folder: string, role?: Step['role']): Scope {
  return { command, folder, role, preamble: '', env: {}, callers: [] };
}

export async function fixedSteps(
  project: Project,
  folder: string,
  command: string | undefined,
  role: 'build' | 'check',
): Promise<Step[]> {
  if (!command) return [];
  return [{ ...(await wholePart(project, command, scopeOf(command, folder, role))), role }];
}

async function testSteps(project: Project, folder: string, commands: Commands): Promise<Step[]> {
  const command = commands.command ?? (await defaultSuites(project, folder))[0]?.command;
  if (!command) throw noTestCommand(folder);

  const { report, runner = report ? 'junit' : undefined } = commands;
  if (runner === 'junit' && !report) {
    throw new Fault(
      'usage',
      'The runner is "junit", but nothing says where the command writes its reports.',
      'Set "report" beside it in .grpo/config.json, to a glob such as "reports/*.xml".',
    );
  }

  const scope = scopeOf(command, folder);
  const isReadFromOutside = runner === 'junit' || runner === 'tap' || runner === 'exit-code';
  const parts = isReadFromOutside ? [] : await expand(project, command, scope);
  if (runner && !parts.some((part) => part.runner === runner)) {
    return [{ ...(await wholePart(project, command, scope)), role: 'test', runner, report }];
  }
  if (parts.length === 0) throw noTestCommand(folder);
  if (parts.some((part) => part.folder.split('/')[0] === '..')) {
    return [asTest(await wholePart(project, command, scope))];
  }
  return assignRoles(parts);
}

function asTest(part: Part): Step {
  return { ...part, role: 'test' };
}

/** Beside a known runner, an unknown command prepares for it or checks after it. Else it tests. */
function assignRoles(parts: readonly Part[]): Step[] {
  const steps = parts.map((part, index): Step => {
    const isTest = (other: Part): boolean => other.role === 'test' && other.folder === part.folder;
    if (part.role) return { ...part, role: part.role };
    if (!parts.some(isTest)) return asTest(part);
    return { ...part, role: parts.slice(index).some(isTest) ? 'build' : 'check' };
  });

  // A test script that only lints or compiles is still all the judge there is.
  return steps.some(({ role }) => role === 'test') ? steps : steps.map(asTest);
}

function noTestCommand(folder: string): Fault {
  return new Fault(
    'no-test-command',
    `No test command was found${folder === '.' ? '' : ` in ${folder}`}.`,
    'Say how the tests are run.',
    [{ kind: 'set-test-command' }],
  );
}
