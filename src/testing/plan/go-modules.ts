/** `go test ./...` stops at the edge of a module, so each module of a repository is tested by itself. */
import { isSample } from '../../base/source-kinds';
import { foldersWith, inFolder, nearest, type Project } from '../project';

export const GO_TEST = 'go test ./...';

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

/** Go refuses to test a module that the workspace does not use. */
function usedBy(workspace: string): string[] {
  const directives = workspace.replace(/\/\/.*/g, '').matchAll(/^\s*use\s*(?:\(([^)]*)\)|(\S+))/gm);
  return [...directives]
    .flatMap(([, several, one = '']) => (several ?? one).match(/[^\s"]+/g) ?? [])
    .map((path) => inFolder(path));
}
