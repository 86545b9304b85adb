/** How a Python project starts its tests: by a runner's own command, or by a script that sets them up. */
import { posix } from 'node:path';
import { isTestPath } from '../../base/source-kinds';
import { findTool } from '../environments/find-tool';
import { findVirtualEnvironment } from '../environments/virtual-environment';
import { folderHolds, inFolder, type Project } from '../project';
import { quote } from '../shell';
import { commandsIn, mentionedRunner, mentionsChecker } from './recognise';
import { makefileIn, recipeOf } from './sources';

const MOST_READ = 20;

const STARTS_DJANGO =
  /\b(get_runner|DiscoverRunner)\(|^(?=[^]*\b(execute_from_command_line|call_command)\()[^]*["']test["']/;
const STARTS_UNITTEST = /\bunittest\.main\(|\bTextTestRunner\(/;
const STARTS_PYTEST = /\bpytest\.main\(/;

/** The runner that a Python script among these commands starts. */
export async function runnerOfLauncher(
  project: Project,
  folder: string,
  source: string,
): Promise<string | undefined> {
  const calls = commandsIn(source)
    .split(/[;&|\n]/)
    .filter((command) => !mentionsChecker(command))
    .flatMap((command) => [...command.matchAll(/([\w./-]+\.py)\b(?: +([a-z]\w*))?/g)]);

  for (const [, path = '', task = 'test'] of calls) {
    // A script of many tasks starts no tests as `setup.py build`.
    if (!/test/.test(path + task)) continue;
    const runner = runnerStartedBy(await project.text(inFolder(folder, path)));
    if (runner) return runner;
  }
  return undefined;
}

/** Whether the script passes its arguments to Django, which takes the name of a test. */
export function startsDjango(script: string): boolean {
  return STARTS_DJANGO.test(script);
}

function runnerStartedBy(script: string): string | undefined {
  if (STARTS_PYTEST.test(script)) return 'pytest';
  return STARTS_UNITTEST.test(script) || startsDjango(script) ? 'unittest' : undefined;
}

export async function pythonCommand(project: Project, folder: string): Promise<string | undefined> {
  const files = project.files
    .filter((path) => path.endsWith('.py') && folderHolds(folder, path))
    .map((path) => posix.relative(folder, path));
  const tests = files.filter((path) => /(^|\/)(test[^/]*|[^/]*_test)\.py$/.test(path));
  if (!tests.some(isTestPath)) return undefined;

  const read = (path: string): Promise<string> => project.text(inFolder(folder, path));
  const environment = await findVirtualEnvironment(project, folder);
  const python = environment || process.platform === 'win32' ? 'python' : 'python3';
  const sample = (await Promise.all(tests.slice(0, MOST_READ).map(read))).join('\n');
  const isForPytest = /^(import|from) pytest\b|^(async )?def test/m.test(sample);

  if (!isForPytest && !(await setsUpPytest({ files, read }))) {
    const makefile = await makefileIn(project, folder);
    const launcher = await launcherCommand({ files, read }, { python, sample, makefile });
    if (launcher) return launcher;
  }

  const hasPytest = findTool('pytest', environment?.programs ?? project.env.PATH);
  if (isForPytest || hasPytest || !/\bunittest\b/.test(sample)) return `${python} -m pytest`;

  // Discovery does not enter a folder that is not a package.
  const loose = ['tests', 'test'].find(
    (name) =>
      tests.every((path) => folderHolds(name, path)) && !files.includes(`${name}/__init__.py`),
  );
  return `${python} -m unittest${loose ? ` discover -s ${loose}` : ''}`;
}

/** Paths are from the package's folder. */
interface Package {
  readonly files: readonly string[];
  readonly read: (path: string) => Promise<string>;
}

async function setsUpPytest({ files, read }: Package): Promise<boolean> {
  const settings = ['pytest.ini', 'pytest.toml', 'pyproject.toml', 'setup.cfg', 'tox.ini'];
  return (
    files.some((path) => posix.basename(path) === 'conftest.py') ||
    (await Promise.all(settings.map(read))).some((text) => /^\[(tool[.:])?pytest\b/m.test(text))
  );
}

/** Without the set-up that its launcher does, such as Django's settings, no test would load. */
async function launcherCommand(
  { files, read }: Package,
  { python, sample, makefile }: Readonly<Record<'python' | 'sample' | 'makefile', string>>,
): Promise<string | undefined> {
  const named = (name: RegExp): string[] =>
    files
      .filter((path) => name.test(path))
      .sort((a, b) => a.split('/').length - b.split('/').length);

  for (const path of named(/^((tests?|scripts|bin)\/)?run[-_]?tests?\.py$/)) {
    if (runnerStartedBy(await read(path))) return `${python} ${path}`;
  }
  if (!/^(import|from) (django|rest_framework)\b/m.test(sample)) return undefined;

  const recipe = recipeOf(makefile, 'test') ?? '';
  if (mentionedRunner(recipe) === 'unittest' && !/\bdocker\b/.test(recipe)) return 'make test';

  const [manager] = named(/^(?!example|demo|sample)([^/]+\/)?manage\.py$/);
  const [settings] = named(/^(tests?\/(\w+\/)?(test_)?|(\w+\/)?(test_|tests\/))settings\.py$/);
  if (manager === 'manage.py') return `${python} manage.py test`;
  if (manager) return `cd ${quote(posix.dirname(manager))} && ${python} manage.py test`;
  const module = settings?.replace(/\.py$/, '').replaceAll('/', '.');
  return module && `${python} -m django test --settings=${module}`;
}
