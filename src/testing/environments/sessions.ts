/** The environments that tox and nox have installed. Nox's word for one, with its commands, is a session. */
import { readdir } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import { optionalText } from '../../base/optional-text';
import { folderHolds, type Project } from '../project';
import { environmentAt, sitePackages, type VirtualEnvironment } from './virtual-environment';

export type SessionTool = 'tox' | 'nox';

/** The latest Python comes first. */
export async function installedSessions(
  project: Project,
  { folder, tool }: { readonly folder: string; readonly tool: SessionTool },
): Promise<(VirtualEnvironment & { readonly name: string })[]> {
  const home = join(project.origin, folder, `.${tool}`);
  const names = (await readdir(home).catch(() => [])).filter((name) => !name.startsWith('.'));
  const found = await Promise.all(names.map((name) => environmentAt(join(home, name))));
  return found
    .flatMap((environment) =>
      environment ? { ...environment, name: basename(environment.root) } : [],
    )
    .sort((a, b) => b.name.localeCompare(a.name, 'en', { numeric: true }));
}

/**
 * A session holds a copy of the project as it was when installed, and no patch changes that. These
 * are the folders of the workspace that must come before the copy on Python's path.
 */
export async function sourcesOfCopies(project: Project, folder: string): Promise<string[]> {
  const tools = ['tox', 'nox'] as const;
  const sessions = await Promise.all(
    tools.map((tool) => installedSessions(project, { folder, tool })),
  );
  const sites = await Promise.all(sessions.flat().map(sitePackages));
  const modules = new Set((await Promise.all(sites.flat().map(modulesFromDisk))).flat());

  const depth = (path: string): number => path.split('/').length;
  const sources = [...modules].flatMap((module) =>
    project.files
      .filter((path) => folderHolds(folder, path) && `/${path}`.endsWith(`/${module}`))
      .sort((a, b) => depth(a) - depth(b))
      .slice(0, 1)
      .map((path) => posix.join(path.slice(0, -module.length), '.')),
  );
  return [...new Set(sources)];
}

/** The top-level modules of what was installed from a path, as `calc/__init__.py` or `calc.py`. */
async function modulesFromDisk(site: string): Promise<string[]> {
  const records = (await readdir(site)).filter((name) => name.endsWith('.dist-info'));
  const modules = records.map(async (record) => {
    const read = (name: string): Promise<string> => optionalText(join(site, record, name));
    if (!(await read('direct_url.json')).includes('"file:')) return [];
    return (await read('RECORD')).match(/^\w+(\/__init__)?\.py(?=,)/gm) ?? [];
  });
  return (await Promise.all(modules)).flat();
}
