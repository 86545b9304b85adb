import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { optionalText } from '../../base/optional-text';
import { inFolder, type Project } from '../project';
import { upTo } from '../slot-paths';

export interface VirtualEnvironment {
  readonly root: string;
  /** The folder of `python` and `pytest`. */
  readonly programs: string;
  /** The installation that its interpreter links to. */
  readonly base?: string;
}

/** The project's own environment comes before one that happens to be active. */
export async function findVirtualEnvironment(
  project: Project,
  folder: string,
): Promise<VirtualEnvironment | undefined> {
  const { env, origin, originTop } = project;
  const names = [env.UV_PROJECT_ENVIRONMENT ?? '.venv', '.venv', 'venv', 'env', '.env', '.conda'];
  const candidates = [
    ...upTo(join(origin, folder), originTop).flatMap((at) => names.map((to) => resolve(at, to))),
    env.VIRTUAL_ENV,
    await poetryEnvironment(project, folder),
    env.CONDA_PREFIX,
  ];
  const root = candidates.find((path) => path && isEnvironment(path));
  return root ? environmentAt(root) : undefined;
}

export async function environmentAt(root: string): Promise<VirtualEnvironment | undefined> {
  if (!isEnvironment(root)) return undefined;

  const settings = await optionalText(join(root, 'pyvenv.cfg'));
  const home = /^home *= *(.+?)\r?$/m.exec(settings)?.[1];
  const programs = join(root, process.platform === 'win32' ? 'Scripts' : 'bin');
  return { root, programs, base: home && (home.endsWith('bin') ? dirname(home) : home) };
}

function isEnvironment(path: string): boolean {
  return existsSync(join(path, 'pyvenv.cfg')) || existsSync(join(path, 'conda-meta'));
}

/** Poetry keeps environments in its cache, as `<name>-<hash of the project's path>-py<version>`. */
async function poetryEnvironment(project: Project, folder: string): Promise<string | undefined> {
  if (!project.has(inFolder(folder, 'poetry.lock'))) return undefined;

  const { env } = project;
  const path = await realpath(join(project.origin, folder));
  const normal = process.platform === 'win32' ? path.toLowerCase() : path;
  const hash = createHash('sha256').update(normal).digest('base64url').slice(0, 8);
  const home = env.POETRY_VIRTUALENVS_PATH ?? join(poetryCache(env), 'virtualenvs');
  const names = await readdir(home).catch(() => []);
  const name = names.sort().findLast((entry) => entry.includes(`-${hash}-py`));
  return name && join(home, name);
}

function poetryCache(env: NodeJS.ProcessEnv): string {
  const home = env.HOME ?? homedir();
  if (env.POETRY_CACHE_DIR) return env.POETRY_CACHE_DIR;
  if (process.platform === 'win32') return join(env.LOCALAPPDATA ?? home, 'pypoetry', 'Cache');
  if (process.platform === 'darwin') return join(home, 'Library', 'Caches', 'pypoetry');
  return join(env.XDG_CACHE_HOME ?? join(home, '.cache'), 'pypoetry');
}

export async function sitePackages({ root }: VirtualEnvironment): Promise<string[]> {
  const versions = await readdir(join(root, 'lib')).catch(() => []);
  return [join(root, 'Lib'), ...versions.map((version) => join(root, 'lib', version))]
    .map((folder) => join(folder, 'site-packages'))
    .filter((folder) => existsSync(folder));
}
