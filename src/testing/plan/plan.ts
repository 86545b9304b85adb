import { Fault } from '../../base/fault';
import type { TestConfig } from '../config';
import { folderHolds, inFolder, type Project } from '../project';
import type { Step } from '../step';
import { defaultCommands } from './default-command';
import { expand, wholePart, type Part, type Scope } from './expand';
import { GO_TEST, testedGoModules } from './go-modules';

type Commands = TestConfig['packages'][string];

/** Every command of a whole run, in order. */
export async function planSteps(project: Project, config: TestConfig): Promise<Step[]> {
  const packages = Object.entries(config.packages).map(
    ([name, commands]) => [packageFolder(project, name), commands] as const,
  );
  const isRootTested = packages.length === 0 || config.command;
  const tested = isRootTested ? await rootSuites(project, config) : [];
  const all = [['.', config] as const, ...packages];

  const steps = await Promise.all([
    ...all.map(([folder, { build }]) => fixedSteps(project, folder, build, 'build')),
    ...[...tested, ...packages].map(([folder, commands]) => testSteps(project, folder, commands)),
    ...all.map(([folder, { check }]) => fixedSteps(project, folder, check, 'check')),
  ]);
  return steps.flat();
}

/** A suite for each language, and for each module of a Go repository. */
async function rootSuites(project: Project, config: Commands): Promise<[string, Commands][]> {
  if (config.command) return [['.', config]];
  const found = await defaultCommands(project, '.');
  if (found.length === 0 && project.has('go.work')) found.push(GO_TEST);
  if (found.length === 0) throw noTestCommand('.');

  const modules = found.includes(GO_TEST) ? await testedGoModules(project) : [];
  // A runner or a report that the user has named is that of one command.
  const commands = config.runner || config.report ? found.slice(0, 1) : found;
  return commands.flatMap((command) => {
    const folders = command === GO_TEST && modules.length > 0 ? modules : ['.'];
    return folders.map((folder): [string, Commands] => [folder, { ...config, command }]);
  });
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
  const command = commands.command ?? (await defaultCommands(project, folder))[0];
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
