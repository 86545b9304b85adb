import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';

/**
 * A path as the user typed it, from the root. It is read from the current folder where that finds
 * something in the workspace, and otherwise from the root.
 */
export function fromRoot(root: string, typed: string): string {
  const near = relative(root, typed);
  const isInside = near.split(sep)[0] !== '..' && !isAbsolute(near);
  const path = isInside && existsSync(typed) ? near : relative(root, resolve(root, typed));
  return path.split(sep).join('/');
}
