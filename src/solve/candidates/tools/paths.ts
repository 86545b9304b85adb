/** Tools work on the snapshot in memory. Any other file is reached only through the shell. */
import { posix } from 'node:path';
import { Refusal } from '../../../code/edits/edit';
import type { ShellResult } from '../sandbox/sandbox';
import type { ReadingContext } from './tool';

const TIMEOUT_MS = 30_000;

/** From the workspace's root, if it lies within. */
export function workspacePath(written: string, { root }: Pick<ReadingContext, 'root'>): string {
  const path = posix.normalize(written.trim().replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');
  const isInRoot = root !== undefined && `${path}/`.startsWith(`${root}/`);
  return isInRoot ? posix.relative(root, path) || '.' : path;
}

export function isOutside(path: string): boolean {
  return /^(\/|\.\.(\/|$)|[A-Za-z]:\/)/.test(path);
}

export function outsideRefusal(path: string): Refusal {
  return new Refusal(`${path} is outside the repository. Give a path relative to its root.`);
}

/** `undefined` when the candidate has no shell. */
export function inShell(
  { shell, patch, signal }: ReadingContext,
  line: string,
  input?: string,
): Promise<ShellResult> | undefined {
  return shell?.run({ line, input, patch, signal, timeoutMs: TIMEOUT_MS });
}
