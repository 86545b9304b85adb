import { escapeRegExp } from '../../base/text/text';
import type { Project } from '../project';
import type { Entry } from '../runner';

const MISSING_IMPORT =
  /(?:Cannot find (?:module|package)|No module named|Failed to (?:resolve import|load url)) ['"]?((?:@[\w.-]+\/)?\w[\w-]*)/g;

/** The packages that an error says were not found. */
export function missingPackagesIn(text: string): string[] {
  return [...new Set([...text.matchAll(MISSING_IMPORT)].map(([, name = '']) => name))];
}

export function isOwnPackage({ files }: Project, name: string): boolean {
  return files.some((path) => `/${path}`.includes(`/${name}/`));
}

/** One that a test file imports itself, so that no patch can take the import away. */
export async function missingPackageOf(
  project: Project,
  { kind, unit, failure = '' }: Entry,
): Promise<string | undefined> {
  if (kind !== 'load' || !project.has(unit)) return undefined;
  const source = await project.text(unit);
  const isImported = (name: string): boolean =>
    new RegExp(`\\b(import|from|require)[\\s('"]+${escapeRegExp(name)}(?![\\w-])`).test(source);
  return missingPackagesIn(failure).find(
    (name) => isImported(name) && !isOwnPackage(project, name),
  );
}
