import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { isTestPath } from '../../base/source-kinds';
import { findTool } from '../environments/find-tool';
import { folderHolds, foldersWith, inFolder, type Project } from '../project';
import { isGoInUse, testedGoModules } from './go-modules';
import { gradleCommand, mavenCommand } from './jvm';
import {
  dependenciesOf,
  packageManagerOf,
  readPackage,
  scriptOf,
  workspaceMembers,
} from './packages';
import { pythonCommand } from './python';
import { sessionCommand } from './sessions';
import { makefileIn, recipeOf, sourcesOf } from './sources';

type Detector = (project: Project, folder: string) => Promise<string | undefined> | string | false;

interface Language {
  readonly sources: RegExp;
  /** Finds its tests in another language's test script. */
  readonly mention: RegExp;
  readonly detectors: readonly Detector[];
  /** Beside another language, it has a suite only if it has one of these files. */
  readonly manifests?: readonly string[];
  /** The user has installed or built what it takes to work on this part. */
  readonly isWorkedOn: (project: Project, folder: string) => Promise<boolean> | boolean;
  /** Where its command must run, if once at the root would not reach every test. */
  readonly modules?: (project: Project) => Promise<string[]>;
}

export interface DefaultSuite extends Pick<Language, 'modules'> {
  readonly command: string;
  /** It is the main language's, or the user works on it. */
  readonly isInUse: boolean;
}

/** In order of how surely each names the suite that the project's own developers run. */
const LANGUAGES: readonly Language[] = [
  {
    sources: /\.([cm]?[jt]sx?|vue|svelte)$/,
    mention: /\b(npm|pnpm|yarn|bun)\b/,
    detectors: [packageScript],
    isWorkedOn: leaves('node_modules', '.pnp.cjs'),
  },
  {
    sources: /\.rs$/,
    mention: /\bcargo (test|nextest)\b/,
    detectors: [
      (project, folder) => project.has(inFolder(folder, 'Cargo.toml')) && cargo(project, folder),
    ],
    isWorkedOn: leaves('target/debug'),
  },
  {
    sources: /\.go$/,
    mention: /\bgo test\b/,
    detectors: [
      (project, folder) =>
        ['go.mod', 'go.work'].some((name) => project.has(inFolder(folder, name))) &&
        'go test ./...',
    ],
    isWorkedOn: isGoInUse,
    modules: testedGoModules,
  },
  {
    sources: /\.(java|kt|scala|groovy)$/,
    mention: /\b(mvn|gradle)w?\b/,
    detectors: [mavenCommand, gradleCommand],
    isWorkedOn: leaves('target/surefire-reports', 'build/test-results'),
  },
  {
    sources: /\.py$/,
    mention: /\b(py\.?test|unittest|[tn]ox|manage\.py test|runtests\.py)\b/,
    detectors: [sessionCommand, pythonCommand],
    manifests: ['pyproject.toml', 'setup.py', 'setup.cfg', 'manage.py', 'tox.ini', 'pytest.ini'],
    isWorkedOn: leaves('.venv', 'venv', '.pytest_cache', '.tox', '.nox'),
  },
];

const LAST_RESORTS: readonly Detector[] = [
  async (project, folder) => recipeOf(await makefileIn(project, folder), 'test') && 'make test',
  javascriptWithoutScript,
];

/** The suites that a folder's manifests imply. The language with most files comes first. */
export async function defaultSuites(project: Project, folder: string): Promise<DefaultSuite[]> {
  const has = (name: string): boolean => project.has(inFolder(folder, name));
  const suites: { language: Language; command: string }[] = [];
  for (const language of LANGUAGES) {
    if (suites.length > 0 && language.manifests && !language.manifests.some(has)) continue;
    const command = await firstFound(language.detectors, { project, folder });
    if (!command) continue;
    const { source } = await sourcesOf(project, folder, suites[0]?.command ?? '');
    if (!language.mention.test(source)) suites.push({ language, command });
  }
  if (suites.length === 0) {
    const command = await firstFound(LAST_RESORTS, { project, folder });
    return command ? [{ command, isInUse: true }] : [];
  }

  const sizeOf = ({ sources }: Language): number =>
    project.files.filter((path) => sources.test(path) && folderHolds(folder, path)).length;
  suites.sort((a, b) => sizeOf(b.language) - sizeOf(a.language));
  return Promise.all(
    suites.map(async ({ language, command }, index) => ({
      command,
      modules: language.modules,
      isInUse: index === 0 || (await language.isWorkedOn(project, folder)),
    })),
  );
}

function leaves(...traces: string[]): Language['isWorkedOn'] {
  return ({ origin }, folder) => traces.some((path) => existsSync(join(origin, folder, path)));
}

async function firstFound(
  detectors: readonly Detector[],
  { project, folder }: { readonly project: Project; readonly folder: string },
): Promise<string | undefined> {
  for (const detect of detectors) {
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

  if (await hasNxTargets(project, folder)) return 'nx run-many --target=test';

  const members = await workspaceMembers(project, folder);
  if (!members.some((member) => scriptOf(member, 'test'))) return undefined;
  return program === 'pnpm' ? 'pnpm -r test' : 'npm test --workspaces --if-present';
}

/** Where Nx only runs the packages' scripts, we can follow those ourselves. */
async function hasNxTargets(project: Project, folder: string): Promise<boolean> {
  const settings = await project.text(inFolder(folder, 'nx.json'));
  const hasProjects = foldersWith(project, 'project.json').some((one) => folderHolds(folder, one));
  return settings !== '' && (hasProjects || settings.includes('"plugins"'));
}

async function cargo(project: Project, folder: string): Promise<string> {
  const manifest = await project.text(inFolder(folder, 'Cargo.toml'));
  const hasMembers = /^\[workspace\]/m.test(manifest) && !/^default-members\b/m.test(manifest);
  const reach = hasMembers ? ' --workspace' : '';

  const { PATH, CARGO_HOME = join(project.env.HOME ?? homedir(), '.cargo') } = project.env;
  const usesNextest =
    project.has(inFolder(folder, '.config/nextest.toml')) &&
    findTool('cargo-nextest', [PATH, join(CARGO_HOME, 'bin')].join(delimiter));
  if (!usesNextest) return `cargo test${reach}`;

  // Nextest runs no doctests, and Cargo refuses to look for them where there is no library.
  const hasLibrary = project.files.some(
    (path) => folderHolds(folder, path) && /(^|\/)src\/lib\.rs$/.test(path),
  );
  return `cargo nextest run${reach}${hasLibrary ? ` && cargo test --doc${reach}` : ''}`;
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
  if (texts.some((text) => /['"]bun:test['"]/.test(text))) return 'bun test';

  const manifest = await readPackage(project, folder);
  const dependencies = manifest && tests.length > 0 ? dependenciesOf(manifest) : [];
  const installed = ['vitest', 'jest', 'mocha'].find((name) => dependencies.includes(name));
  const isBun = tests.length > 0 && (await packageManagerOf(project, folder)) === 'bun';
  return installed ?? (isBun ? 'bun test' : undefined);
}
