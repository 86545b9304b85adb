/** `go test ./...` stops at the edge of a module, so each module of a repository is tested by itself. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isSample } from '../../base/source-kinds';
import { findTool } from '../environments/find-tool';
import { goModuleCache } from '../environments/go-cache';
import { foldersWith, inFolder, nearest, type Project } from '../project';

/** As Go itself passes them over. */
const HIDDEN = /(^|\/)([._][^/]|(testdata|vendor)(\/|$))/;

/** The folders of the modules that have tests, the outermost first. */
export async function testedGoModules(project: Project): Promise<string[]> {
  const all = foldersWith(project, 'go.mod');
  const own = project.has('go.work')
    ? usedBy(await project.text('go.work'))
    : all.filter((folder) => !HIDDEN.test(folder) && !isSample(`${folder}/`));

  const tested = new Set<string>();
  for (const path of project.files.filter((one) => one.endsWith('_test.go') && !HIDDEN.test(one))) {
    const module = nearest(all, path);
    if (!module || tested.has(module) || !own.includes(module)) continue;
    if (/^func (Test|Example|Fuzz)/m.test(await project.text(path))) tested.add(module);
  }
  return [...tested].sort();
}

/** Go leaves nothing in a checkout, so what shows its use is the downloaded dependencies. */
export async function isGoInUse(project: Project): Promise<boolean> {
  const tested = await testedGoModules(project);
  if (tested.length === 0 || !findTool('go', project.env.PATH)) return false;

  const cache = await goModuleCache(project.env);
  const manifests = await Promise.all(tested.map((one) => project.text(inFolder(one, 'go.mod'))));
  return manifests.every((manifest) => {
    const needed = downloadsOf(manifest);
    const missing = needed.filter((folder) => !existsSync(join(cache, folder)));
    // A build fetches nothing that only another system or a tool imports.
    return missing.length <= needed.length / 2;
  });
}

/** The cache's folders for a module's direct requirements, but for those that it replaces. */
function downloadsOf(manifest: string): string[] {
  const replaced = [...manifest.matchAll(/(\S+)(?: +v\S+)? +=>/g)].map(([, path]) => path);
  const required = /^(?:require)?\s+(\S+) +(v\S+)(?!\S|.*(?:=>|\/\/ indirect))/gm;
  return [...manifest.matchAll(required)]
    .filter(([, path]) => !replaced.includes(path))
    .map(([, path, version]) => `${path}@${version}`)
    .map((folder) => folder.replace(/[A-Z]/g, (capital) => `!${capital.toLowerCase()}`));
}

/** Go refuses to test a module that the workspace does not use. */
function usedBy(workspace: string): string[] {
  const directives = workspace.replace(/\/\/.*/g, '').matchAll(/^\s*use\s*(?:\(([^)]*)\)|(\S+))/gm);
  return [...directives]
    .flatMap(([, several, one = '']) => (several ?? one).match(/[^\s"]+/g) ?? [])
    .map((path) => inFolder(path));
}
