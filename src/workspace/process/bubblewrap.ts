import { execFile } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';

export interface Bubblewrap {
  readonly program: string;
  /** It can lay a private, writable layer over a folder. */
  readonly overlays: boolean;
}

/** Root keeps its capabilities unless told otherwise, and could then undo the mounts. */
export const ISOLATION = [
  ...['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
  ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
];

/**
 * Tries bubblewrap out, since its version says little: kernels, containers and security modules all
 * have a say. `folder` is an empty one, on the file system where the slots are.
 */
export async function probeBubblewrap(
  program: string,
  folder: string,
): Promise<Bubblewrap | { readonly problem: string }> {
  const lower = join(folder, 'lower');
  const layer = [join(folder, 'upper'), join(folder, 'work')];
  await Promise.all([lower, ...layer].map((path) => mkdir(path)));
  const overlay = ['--overlay-src', lower, '--overlay', ...layer, lower];
  if (!(await complaint(program, overlay, `: > "$0/written"`, lower))) {
    return { program, overlays: true };
  }

  const problem = await complaint(program, [], ':');
  if (!problem) return { program, overlays: false };
  return {
    problem:
      `Bubblewrap is installed but cannot run here (${problem}). It needs unprivileged user ` +
      'namespaces: allow them in your container, on Ubuntu with an AppArmor profile for bwrap, ' +
      'and on Windows by using WSL 2.',
  };
}

function complaint(
  program: string,
  mounts: readonly string[],
  ...script: string[]
): Promise<string | undefined> {
  const args = [...ISOLATION, ...mounts, '/bin/sh', '-c', ...script];
  return new Promise((resolve) => {
    execFile(program, args, { cwd: '/', env: {}, timeout: 30_000 }, (error, _output, stderr) => {
      resolve(error ? stderr.trim().split('\n')[0] || 'it gave no reason' : undefined);
    });
  });
}
