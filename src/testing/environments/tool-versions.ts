import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Project } from '../project';
import type { Step } from '../step';
import { findTool } from './find-tool';
import { findVirtualEnvironment, sitePackages } from './virtual-environment';

const TOOLS = [
  ...['node', 'bun', 'python3', 'python', 'pytest', 'tox', 'nox', 'go', 'cargo', 'cargo-nextest'],
  ...['java', 'mvn', 'gradle'],
];

const VARIABLES = [
  ...['NODE_OPTIONS', 'PYTEST_ADDOPTS', 'PYTHONPATH', 'GOFLAGS', 'RUSTFLAGS', 'MAVEN_OPTS'],
  ...['PYENV_VERSION', 'RUSTUP_TOOLCHAIN', 'JAVA_HOME', 'TZ'],
];

/**
 * Changes when a toolchain or a virtual environment does. It looks at files instead of asking for
 * versions, because a version manager's shim may run what the repository chooses.
 */
export async function toolVersions(project: Project, plan: readonly Step[]): Promise<unknown[]> {
  const { env } = project;
  const home = env.HOME ?? homedir();
  const environments = await Promise.all(
    [...new Set(plan.map(({ folder }) => folder))].map(async (folder) => {
      const environment = await findVirtualEnvironment(project, folder);
      return environment ? sitePackages(environment) : [];
    }),
  );
  const paths = [
    ...TOOLS.flatMap((name) => findTool(name, env.PATH) ?? []),
    ...environments.flat(),
    ...['settings.toml', 'toolchains', 'update-hashes'].map((name) =>
      join(env.RUSTUP_HOME ?? join(home, '.rustup'), name),
    ),
    join(env.PYENV_ROOT ?? join(home, '.pyenv'), 'version'),
  ];
  return [...(await Promise.all(paths.map(identity))), ...VARIABLES.map((name) => env[name])];
}

/** Changes when the program of this name on the user's `PATH` does. */
export function programVersion({ env }: Project, name: string): Promise<string> {
  return identity(findTool(name, env.PATH) ?? '');
}

async function identity(path: string): Promise<string> {
  try {
    const { size, mtimeMs } = await stat(path);
    return `${await realpath(path)} ${size} ${mtimeMs}`;
  } catch {
    return '';
  }
}
