import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { Fault } from '../base/fault';
import { startOf } from '../base/text/text';
import { findProgram } from './process/paths';

/** Git, set up to run in one place. */
export interface Git {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly flags: readonly string[];
}

interface GitOptions {
  readonly input?: string | Uint8Array;
  readonly signal?: AbortSignal;
}

interface GitResult {
  readonly exitCode: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** These say where git and its settings are. The others, as a hook inherits them, redirect it. */
const KEPT_VARIABLES = /^GIT_(EXEC_PATH|CEILING_DIRECTORIES|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/;

/** For reading the user's repository, with their ignore rules and without their file monitor. */
export function userGit(cwd: string, env: NodeJS.ProcessEnv): Git {
  const kept = Object.entries(env).filter(
    ([name]) => !name.startsWith('GIT_') || KEPT_VARIABLES.test(name),
  );
  return {
    cwd,
    env: { ...Object.fromEntries(kept), GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' },
    flags: ['-c', 'core.fsmonitor='],
  };
}

/** In a partial clone, git would otherwise download what it lacks into the user's repository. */
export function historyGit(cwd: string, env: NodeJS.ProcessEnv): Git {
  const git = userGit(cwd, env);
  return { ...git, env: { ...git.env, GIT_NO_LAZY_FETCH: '1' } };
}

/** For a git directory of ours, where none of the user's settings, filters or hooks apply. */
export function privateGit(folder: string, env: NodeJS.ProcessEnv): Git {
  return {
    cwd: folder,
    env: {
      PATH: env.PATH ?? env.Path,
      SystemRoot: env.SystemRoot,
      GIT_EXEC_PATH: env.GIT_EXEC_PATH,
      GIT_DIR: folder,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_ATTR_NOSYSTEM: '1',
      LC_ALL: 'C',
    },
    flags: [],
  };
}

export function withWorkTree(git: Git, { tree, index }: { tree: string; index: string }): Git {
  return { ...git, cwd: tree, env: { ...git.env, GIT_WORK_TREE: tree, GIT_INDEX_FILE: index } };
}

export function startGit(git: Git, args: readonly string[]): ChildProcessWithoutNullStreams {
  const program = findProgram('git', git.env);
  if (!program) {
    throw new Fault(
      'workspace',
      'Git was not found on PATH, and it is needed to take a snapshot of the workspace.',
      'Install git and try again.',
    );
  }
  const child = spawn(program, [...git.flags, ...args], {
    cwd: git.cwd,
    env: git.env,
    windowsHide: true,
  });
  // Git may exit before it has read its input; its exit code then tells why.
  child.stdin.on('error', () => {});
  return child;
}

/** For commands whose exit code is an answer. It settles only once git has exited. */
export async function tryGit(
  git: Git,
  args: readonly string[],
  { input, signal }: GitOptions = {},
): Promise<GitResult> {
  signal?.throwIfAborted();
  const child = startGit(git, args);
  const stop = (): void => void child.kill();
  signal?.addEventListener('abort', stop);

  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
  child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
  child.stdin.end(input);
  const exitCode = await new Promise<number | null>((resolve, reject) => {
    child.once('close', resolve).once('error', reject);
  }).finally(() => signal?.removeEventListener('abort', stop));

  signal?.throwIfAborted();
  return { exitCode, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() };
}

export async function runGit(
  git: Git,
  args: readonly string[],
  options?: GitOptions,
): Promise<string> {
  const { exitCode, stdout, stderr } = await tryGit(git, args, options);
  if (exitCode !== 0) throw new GitFault(git, stderr);
  return stdout.toString();
}

/** Without `--sparse`, which git lacks before 2.35, it would write a sparse index out as objects. */
export async function listFiles(
  git: Git,
  args: readonly string[],
  options?: GitOptions,
): Promise<GitResult> {
  const result = await tryGit(git, ['ls-files', '-z', '--sparse', ...args], options);
  return result.exitCode === 0 ? result : tryGit(git, ['ls-files', '-z', ...args], options);
}

export class GitFault extends Fault {
  constructor(git: Git, stderr: string) {
    super(
      'workspace',
      `Git failed in ${git.cwd}:\n${startOf(stderr.trim(), 1000) || 'It was stopped.'}`,
      'Put right what it reports, and try again.',
    );
  }
}

/** The records of git's `-z` format. */
export function splitRecords(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

export function joinRecords(records: readonly string[]): string {
  return records.map((record) => `${record}\0`).join('');
}
