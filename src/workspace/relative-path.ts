/** Paths as git and the engine write them: relative, with forward slashes, and `` for the top. */
import { posix, relative, sep } from 'node:path';

export function relativePath(folder: string, path: string): string {
  return relative(folder, path).split(sep).join('/');
}

/** A path from the top, as seen from the root that `prefix` leads to. */
export function fromRoot(prefix: string, path: string): string {
  if (path.startsWith(prefix)) return path.slice(prefix.length);
  return posix.relative(`/${prefix}`, `/${path}`);
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** The folders that lead to a path, outermost first: `a` and `a/b` for `a/b/c`. */
export function parentsOf(path: string): string[] {
  const parent = parentOf(path);
  return parent ? [...parentsOf(parent), parent] : [];
}

/** Every folder that holds one of the paths, however deep, with the top. */
export function foldersOf(paths: Iterable<string>): Set<string> {
  const folders = new Set(['']);
  for (const path of paths) {
    for (let folder = parentOf(path); !folders.has(folder); folder = parentOf(folder)) {
      folders.add(folder);
    }
  }
  return folders;
}

/** The first folder on the way to a path that is not among `folders`, or else the path itself. */
export function outermostBeyond(folders: ReadonlySet<string>, path: string): string {
  return parentsOf(path).find((folder) => !folders.has(folder)) ?? path;
}
