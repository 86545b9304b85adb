import { isTestPath } from '../../base/source-kinds';
import { findTool } from '../environments/find-tool';
import { findVirtualEnvironment } from '../environments/virtual-environment';
import { folderHolds, inFolder, type Project } from '../project';
import {
  dependenciesOf,
  packageManagerOf,
  readPackage,
  scriptOf,
  workspaceMembers,
} from './packages';
import { makefileIn, recipeOf } from './sources';

type Detector = (project: Project, folder: string) => Promise<string | undefined> | string | false;

/** In order of how surely each names the suite that the project's own developers run. */
const DETECTORS: readonly Detector[] = [
  packageScript,
  (project, folder) => project.has(inFolder(folder, 'Cargo.toml')) && cargo(project, folder),
  (project, folder) => project.has(inFolder(folder, 'go.mod')) && 'go test ./...',
  (project, folder) => project.has(inFolder(folder, 'pom.xml')) && maven(project, folder),
  python,
  async (project, folder) => recipeOf(await makefileIn(project, folder), 'test') && 'make test',
  javascriptWithoutScript,
];

/** The test command that a folder's manifests imply. */
export async function defaultCommand(
  project: Project,
  folder: string,
): Promise<string | undefined> {
  for (const detect of DETECTORS) {
    const command = await detect(project, folder);
    if (command) return command;
  }
  return undefined;
}

async function packageScript(project: Project, folder: string): Promise<string | undefined> {
  const manifest = await readPackage(project, folder);
  if (!manifest) return undefined;

  const program = await packageManagerOf(project, folder);
  if (scriptOf(manifest, 'test')) return program === 'bun' ? 'bun run test' : `${program} test`;

  const members = await workspaceMembers(project, folder);
  if (!members.some((member) => scriptOf(member, 'test'))) return undefined;
  return program === 'pnpm' ? 'pnpm -r test' : 'npm test --workspaces --if-present';
}

async function cargo(project: Project, folder: string): Promise<string> {
  const manifest = await project.text(inFolder(folder, 'Cargo.toml'));
  const hasMembers = /^\[workspace\]/m.test(manifest) && !/^default-members\b/m.test(manifest);
  return hasMembers ? 'cargo test --workspace' : 'cargo test';
}

function maven(project: Project, folder: string): string {
  if (!project.has(inFolder(folder, 'mvnw'))) return 'mvn test';
  return process.platform === 'win32' ? 'mvnw.cmd test' : './mvnw test';
}

async function python(project: Project, folder: string): Promise<string | undefined> {
  const tests = project.files.filter(
    (path) => folderHolds(folder, path) && /(^|\/)(test[^/]*|[^/]*_test)\.py$/.test(path),
  );
  if (!tests.some(isTestPath)) return undefined;

  const environment = await findVirtualEnvironment(project, folder);
  const interpreter = environment || process.platform === 'win32' ? 'python' : 'python3';
  const texts = await Promise.all(tests.slice(0, 20).map((path) => project.text(path)));
  const needsPytest =
    texts.some((text) => /^(import|from) pytest\b|^(async )?def test/m.test(text)) ||
    !texts.some((text) => /\bunittest\b/.test(text));
  const hasPytest = findTool('pytest', environment?.programs ?? project.env.PATH);
  if (needsPytest || hasPytest) return `${interpreter} -m pytest`;

  // Discovery does not enter a folder that is not a package.
  const loose = ['tests', 'test'].find(
    (name) =>
      tests.every((path) => folderHolds(inFolder(folder, name), path)) &&
      !project.has(inFolder(folder, name, '__init__.py')),
  );
  return `${interpreter} -m unittest${loose ? ` discover -s ${loose}` : ''}`;
}

async function javascriptWithoutScript(
  project: Project,
  folder: string,
): Promise<string | undefined> {
  const tests = project.files.filter(
    (path) => folderHolds(folder, path) && /\.[cm]?[jt]sx?$/.test(path) && isTestPath(path),
  );
  const texts = await Promise.all(tests.slice(0, 20).map((path) => project.text(path)));
  if (texts.some((text) => /['"]node:test['"]/.test(text))) return 'node --test';

  const manifest = await readPackage(project, folder);
  const dependencies = manifest && tests.length > 0 ? dependenciesOf(manifest) : [];
  return ['vitest', 'jest', 'mocha'].find((name) => dependencies.includes(name));
}
