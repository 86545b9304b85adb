import { fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Fault } from '../base/fault';
import { endOf } from '../base/text/text';
import type { Start, Started } from './server/messages';

export interface LocalServer {
  readonly baseUrl: string;
  readonly token: string;
  readonly window: number;
  /** Aborted, with a `Fault` that says why, when the process ends. */
  readonly ended: AbortSignal;
  close(): Promise<void>;
}

export interface ChildOptions {
  readonly bundleFolder: string;
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
}

const KEPT_OUTPUT = 800;

export async function startServer(
  start: Omit<Start, 'token'>,
  { bundleFolder, env, signal }: ChildOptions,
): Promise<LocalServer> {
  signal.throwIfAborted();
  const token = randomBytes(32).toString('hex');
  const child = fork(join(bundleFolder, 'local-model.js'), {
    env: {
      // With huge pages the model loads in a third of the time.
      GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1',
      ...env,
      // In the editor, our own executable is Electron.
      ELECTRON_RUN_AS_NODE: '1',
      NODE_OPTIONS: undefined,
    },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });

  let output = '';
  child.stderr
    ?.setEncoding('utf8')
    .on('data', (text: string) => (output = endOf(output + text, KEPT_OUTPUT)));
  const faultFor = (what: string): Fault =>
    new Fault(
      'endpoint',
      `The built-in model ${what}\n${output}`.trim(),
      `Check that ${start.weightsPath} is a whole GGUF file and that there is memory for it, or choose another model.`,
      [{ kind: 'choose-model' }],
    );

  const ended = new AbortController();
  const gone = new Promise<void>((resolve) => {
    const end = (how: string): void => {
      ended.abort(faultFor(`stopped (${how}).`));
      resolve();
    };
    child.once('close', (code, killedBy) => end(killedBy ?? `exit code ${code}`));
    child.on('error', (error) => end(error.message));
  });
  const kill = (): void => void child.kill('SIGKILL');
  async function close(): Promise<void> {
    kill();
    await gone;
  }

  signal.addEventListener('abort', kill);
  child.send({ ...start, token } satisfies Start, () => undefined);
  const started = await Promise.race([
    gone,
    new Promise<Started>((resolve) => child.once('message', resolve)),
  ]);
  signal.removeEventListener('abort', kill);

  if (started?.kind === 'listening' && !signal.aborted) {
    const baseUrl = `http://127.0.0.1:${started.port}/v1`;
    return { baseUrl, token, window: started.window, ended: ended.signal, close };
  }
  await close();
  signal.throwIfAborted();
  throw started?.kind === 'failed'
    ? faultFor(`could not start: ${started.message}`)
    : ended.signal.reason;
}
