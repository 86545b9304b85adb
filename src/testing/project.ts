import { posix } from 'node:path';
import type { Patch } from '../base/patch';
import { decodeText } from '../base/text/text';
import type { Snapshot } from '../workspace/snapshot/snapshot';

/** What the runners may know about a workspace without running any of its code. */
export interface Project {
  readonly files: readonly string[];
  has(path: string): boolean;
  /** Empty for a file that is not in the snapshot. */
  text(path: string): Promise<string>;
  /** The user's real workspace root, and the top of its repository. */
  readonly origin: string;
  readonly originTop: string;
  /** The user's own environment. It holds keys, so it is only ever read by name. */
  readonly env: NodeJS.ProcessEnv;
  /** The further variables that the user lets tests have. */
  readonly environment: readonly string[];
}

export function openProject(
  snapshot: Snapshot,
  place: Pick<Project, 'origin' | 'originTop' | 'env' | 'environment'>,
): Project {
  const files = new Set(snapshot.files);
  const texts = new Map<string, Promise<string>>();
  const read = async (path: string): Promise<string> =>
    decodeText((await snapshot.read(path)) ?? new Uint8Array());

  return {
    ...place,
    files: snapshot.files,
    has: (path) => files.has(path),
    text(path) {
      const text = texts.get(path) ?? read(path);
      texts.set(path, text);
      return text;
    },
  };
}

export function withPatch(project: Project, patch: Patch): Project {
  const changed = new Map(patch.map(({ path, after }) => [path, after]));
  const has = (path: string): boolean =>
    changed.has(path) ? changed.get(path) !== null : project.has(path);
  return {
    ...project,
    files: [...new Set([...project.files, ...changed.keys()])].filter(has).sort(),
    has,
    text: async (path) =>
      changed.has(path) ? decodeText(changed.get(path) ?? new Uint8Array()) : project.text(path),
  };
}

/** Joins workspace-relative paths. The root is `.`, and no path ends in a slash. */
export function inFolder(folder: string, ...paths: string[]): string {
  return posix.join(folder, ...paths).replace(/(?<=.)\/$/, '');
}

export function folderHolds(folder: string, path: string): boolean {
  return folder === '.' || path === folder || path.startsWith(`${folder}/`);
}

/** The folders that hold a file of this name. */
export function foldersWith(project: Project, name: string): string[] {
  return project.files
    .filter((path) => path === name || path.endsWith(`/${name}`))
    .map((path) => posix.dirname(path));
}

/** The deepest of the folders that holds the path. */
export function nearest(folders: readonly string[], path: string): string | undefined {
  const depth = (folder: string): number => (folder === '.' ? 0 : folder.length);
  return folders
    .filter((folder) => folderHolds(folder, path))
    .sort((a, b) => depth(b) - depth(a))[0];
}
