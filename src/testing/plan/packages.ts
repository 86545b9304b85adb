import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { Fault, messageOf } from '../../base/fault';
import { foldersWith, inFolder, type Project } from '../project';

const names = z.record(z.string(), z.unknown()).catch({});
const globs = z.array(z.string());

const manifestSchema = z.object({
  name: z.string().catch(''),
  version: z.string().catch(''),
  packageManager: z.string().catch(''),
  scripts: names,
  config: names,
  dependencies: names,
  devDependencies: names,
  workspaces: z
    .union([globs, z.object({ packages: globs }).transform(({ packages }) => packages)])
    .catch([]),
});

/** A folder with a package.json. */
export interface Package extends z.output<typeof manifestSchema> {
  readonly folder: string;
}

export async function readPackage(project: Project, folder: string): Promise<Package | undefined> {
  const path = inFolder(folder, 'package.json');
  if (!project.has(path)) return undefined;
  try {
    return { ...manifestSchema.parse(JSON.parse(await project.text(path))), folder };
  } catch (error) {
    const reason = `${path} cannot be read: ${messageOf(error)}.`;
    throw new Fault('tests', reason, 'Correct the file and try again.');
  }
}

/** The placeholder that `npm init` writes is not a script. */
export function scriptOf(manifest: Package | undefined, name: string): string | undefined {
  const script = manifest?.scripts[name];
  const isReal = typeof script === 'string' && script.trim() && !/no test specified/.test(script);
  return isReal ? script : undefined;
}

export function dependenciesOf(manifest: Package): string[] {
  return Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
}

export async function packageManagerOf(project: Project, folder: string): Promise<string> {
  const declared = (await readPackage(project, folder))?.packageManager ?? '';
  const has = (name: string): boolean => project.has(inFolder(folder, name));

  if (/^(npm|pnpm|yarn|bun)@/.test(declared)) return declared.replace(/@.*/, '');
  if (has('pnpm-lock.yaml') || has('pnpm-workspace.yaml')) return 'pnpm';
  if (has('yarn.lock')) return 'yarn';
  if (has('bun.lock') || has('bun.lockb')) return 'bun';
  return folder === '.' ? 'npm' : packageManagerOf(project, posix.dirname(folder));
}

/** The packages of a workspace, each after those that it depends on. */
export async function workspaceMembers(project: Project, root: string): Promise<Package[]> {
  const patterns = (await memberPatterns(project, root)).map((glob) => glob.replace(/\/$/, ''));
  const included = patterns.filter((glob) => !glob.startsWith('!'));
  const ignore = patterns.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const isMember = picomatch(included, { ignore });

  const folders = foldersWith(project, 'package.json').filter(
    (folder) => folder !== root && isMember(posix.relative(root, folder)),
  );
  const members = await Promise.all(folders.map((folder) => readPackage(project, folder)));
  return inDependencyOrder(members.filter((member) => member !== undefined));
}

async function memberPatterns(project: Project, root: string): Promise<string[]> {
  const pnpm = await project.text(inFolder(root, 'pnpm-workspace.yaml'));
  const listed = z.object({ packages: globs }).safeParse(parseYaml(pnpm, { logLevel: 'silent' }));
  return listed.data?.packages ?? (await readPackage(project, root))?.workspaces ?? [];
}

function inDependencyOrder(members: readonly Package[]): Package[] {
  const byName = new Map(members.map((member) => [member.name, member]));
  const seen = new Set<Package>();
  const visit = (member: Package | undefined): Package[] => {
    if (!member || seen.has(member)) return [];
    seen.add(member);
    return [...dependenciesOf(member).flatMap((name) => visit(byName.get(name))), member];
  };
  return members.flatMap(visit);
}
