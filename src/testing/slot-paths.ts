import { realpathSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { Slot } from '../workspace/slots/slot';
import type { Project } from './project';

/** Every spelling of the workspace root that a command may print. */
export function rootsOf(slot: Slot): string[] {
  return [...new Set([slot.visibleRoot, realpathSync(slot.visibleRoot)])];
}

/** The path from `root`, with forward slashes; `undefined` when it lies outside. */
export function below(root: string, path: string): string | undefined {
  const inside = relative(root, path).replaceAll(sep, '/');
  return inside.split('/')[0] === '..' || isAbsolute(inside) ? undefined : inside || '.';
}

/** A folder and those above it, up to and including `top`. */
export function upTo(folder: string, top: string): string[] {
  const parent = dirname(folder);
  return folder === top || parent === folder ? [folder] : [folder, ...upTo(parent, top)];
}

/** Where commands find the slot's copy of a path in the user's repository. Others stay as they are. */
export function inSlot(
  { project, slot }: { project: Project; slot: Pick<Slot, 'visibleRoot'> },
  path: string,
): string {
  const isInRepository = isAbsolute(path) && below(project.originTop, path);
  return isInRepository ? resolve(slot.visibleRoot, relative(project.origin, path)) : path;
}

/** Turns an absolute path that a command gave into a workspace-relative one. */
export function workspacePaths(slot: Slot): (path: string) => string {
  const roots = rootsOf(slot);
  return (path) =>
    roots.map((root) => below(root, path)).find(Boolean) ??
    relative(slot.visibleRoot, path).replaceAll(sep, '/');
}
