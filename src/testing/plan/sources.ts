import { inFolder, type Project } from '../project';
import type { Step } from '../step';
import { readPackage, scriptOf } from './packages';

export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

/** A command line, followed by the package scripts, recipes and shell scripts that it leads to. */
export async function sourcesOf(
  project: Project,
  folder: string,
  line: string,
): Promise<Pick<Step, 'commandLines' | 'source'>> {
  const called = (text: string): Promise<string[]> => calledLines(project, folder, text);
  return {
    commandLines: await follow(line, called),
    source: await follow(line, async (text) => [
      ...(await called(text)),
      ...(await shellScripts(project, folder, text)),
    ]),
  };
}

async function follow(line: string, next: (text: string) => Promise<string[]>): Promise<string> {
  const texts = new Set([line]);
  // A set's iterator also visits what is added on the way.
  for (const text of texts) {
    for (const reached of await next(text)) texts.add(reached);
  }
  return [...texts].join('\n');
}

async function calledLines(project: Project, folder: string, text: string): Promise<string[]> {
  const manifest = await readPackage(project, folder);
  const scripts = [...text.matchAll(/\b(?:npm|pnpm|yarn|bun(?= run)) +(?:run +)?([\w:.-]+)/g)]
    .flatMap(([, name = '']) => [`pre${name}`, name, `post${name}`])
    .flatMap((name) => scriptOf(manifest, name) ?? []);

  const makefile = await makefileIn(project, folder);
  const recipes = [...text.matchAll(/(?:\bmake|\$\(MAKE\))((?: +[\w.=/-]+)+)/g)]
    .flatMap(([, targets = '']) => targets.trim().split(/ +/))
    .flatMap((target) => recipeOf(makefile, target) ?? []);
  return [...scripts, ...recipes];
}

async function shellScripts(project: Project, folder: string, text: string): Promise<string[]> {
  const files = await Promise.all(
    namedFiles(project, folder, text).map(async (path) => {
      const content = await project.text(path);
      return path.endsWith('.sh') || /^#!.*\b(ba|z|da)?sh\b/.test(content) ? [content] : [];
    }),
  );
  return files.flat();
}

export function makefileIn(project: Project, folder: string): Promise<string> {
  const paths = MAKEFILES.map((name) => inFolder(folder, name));
  return project.text(paths.find((path) => project.has(path)) ?? '');
}

/** A target's commands, with its prerequisites written as calls to `make`. */
export function recipeOf(makefile: string, target: string): string | undefined {
  const variables = new Map(
    [...makefile.matchAll(/^(\w+) *[:?]?= *(.*)$/gm)].map(([, name, value]) => [name, value]),
  );
  const rules = makefile.matchAll(/^([^\s:=#][^:=\n]*):(?!=)(.*)((?:\n(?:\t.*)?$)*)/gm);
  const rule = [...rules].find(([, targets = '']) => targets.split(/\s+/).includes(target));

  return (
    rule &&
    `make ${rule[2]}${rule[3]}`.replace(
      /\$[({](\w+)[)}]/g,
      (use, name: string) => variables.get(name) ?? use,
    )
  );
}

/** The workspace's files that a command's text names. */
export function namedFiles(project: Project, folder: string, text: string): string[] {
  const paths = text.split(/[\s'"=;&|()<>]+/).map((word) => inFolder(folder, word));
  return [...new Set(paths)].filter((path) => project.has(path));
}
