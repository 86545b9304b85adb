import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fault, messageOf } from '../../base/fault';
import { watchUsage, type Allowance } from './limits';
import { cappedOutput, lineSplitter } from './output';
import { startWatchdog } from './watchdog';

/** A process that got away may hold the pipes open for ever. */
const DRAIN_MS = 2000;

export interface Launch {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** The program is a wrapper, and writes to descriptor 3 once the real command can start. */
  readonly announcesStart?: boolean;
  /** The command has a network of its own, whose counters the wrapper writes there at the end. */
  readonly countsConnections?: boolean;
  /** From its start on, the command is stopped if it uses more. */
  readonly allowance?: Allowance;
  /** Has the last word on the command's variables. */
  readonly adjustEnv?: (env: ProcessOptions['env']) => ProcessOptions['env'];
}

export interface ProcessOptions {
  readonly env: Readonly<Record<string, string>>;
  /** A file for standard input, which is otherwise closed. */
  readonly inputFile?: string;
  readonly timeoutMs: number;
  /** Ends the command early, as if its time had run out. */
  readonly expiry?: AbortSignal;
  readonly signal: AbortSignal;
  /** Hears nothing once time has run out: a dying runner may report its hanging test as ended. */
  readonly onLine?: (line: string, stream: 'stdout' | 'stderr') => void;
}

export interface ProcessResult {
  readonly exitCode: number | null;
  readonly timedOut: boolean;
  readonly output: string;
  readonly failedConnections?: number;
  readonly excess?: string;
}

export function shellLaunch(line: string, cwd: string): Launch {
  if (process.platform !== 'win32') return { program: '/bin/sh', args: ['-c', line], cwd };
  // Untried. Only cmd.exe can start the `.cmd` launchers that npm installs.
  return { program: process.env.ComSpec ?? 'cmd.exe', args: ['/d', '/s', '/c', `"${line}"`], cwd };
}

/** Runs a command with no terminal, and ends all that it started before settling. */
export async function runProcess(launch: Launch, options: ProcessOptions): Promise<ProcessResult> {
  const { signal } = options;
  signal.throwIfAborted();

  const watchdog = startWatchdog();
  let child: ChildProcess | undefined;
  // The last kill matters only if the watchdog itself has been killed.
  const stop = (): void => void watchdog.endAll().then(() => child?.kill('SIGKILL'));
  let timedOut = false;
  const expire = (): void => {
    timedOut = true;
    stop();
  };
  const timer = setTimeout(expire, options.timeoutMs);
  options.expiry?.addEventListener('abort', expire);
  signal.addEventListener('abort', stop);

  try {
    const env = launch.adjustEnv?.(options.env) ?? options.env;
    child = await start(launch, { ...env, ...watchdog.mark }, options.inputFile);
    watchdog.watch(child);
    const drain = capture(child, { onLine: options.onLine, stop, isOver: () => timedOut });
    let told = '';
    child.stdio[3]?.on('data', (chunk: Buffer) => (told += chunk.toString()));
    const held = holdToLimits(child, launch.allowance);

    const [exitCode] = (await once(child, 'exit')) as [number | null];
    clearTimeout(timer);
    await watchdog.endAll();
    const [printed, excess] = [await drain(), await held];
    const output = [printed, excess].filter((text) => text !== undefined).join('\n');

    signal.throwIfAborted();
    if (launch.announcesStart && !told && !timedOut) throw confinementFailed(output);
    const result = {
      exitCode: timedOut ? null : exitCode,
      timedOut,
      output,
      ...(excess && { excess }),
    };
    if (!launch.countsConnections) return result;
    return { ...result, failedConnections: failedConnectionsIn(told) };
  } finally {
    clearTimeout(timer);
    options.expiry?.removeEventListener('abort', expire);
    signal.removeEventListener('abort', stop);
    await watchdog.endAll();
  }
}

async function start(
  launch: Launch,
  env: NodeJS.ProcessEnv,
  inputFile?: string,
): Promise<ChildProcess> {
  const input = inputFile === undefined ? 'ignore' : openSync(inputFile, 'r');
  try {
    const child = spawn(launch.program, launch.args, {
      cwd: launch.cwd,
      env,
      stdio: [input, 'pipe', 'pipe', launch.announcesStart ? 'pipe' : 'ignore'],
      detached: process.platform !== 'win32',
      windowsHide: true,
      windowsVerbatimArguments: true,
    });
    if (child.pid === undefined) await once(child, 'spawn');
    return child;
  } catch (error) {
    throw new Fault(
      'tests',
      `The test command could not be started: ${messageOf(error)}.`,
      'Check the command and the folder that it runs in.',
    );
  } finally {
    if (input !== 'ignore') closeSync(input);
  }
}

/** Settles, once the child is gone, with why it was stopped. Its sandbox dies with it. */
async function holdToLimits(
  child: ChildProcess,
  allowance?: Allowance,
): Promise<string | undefined> {
  const announcer = child.stdio[3];
  if (!allowance || !announcer || child.pid === undefined) return undefined;
  const over = new AbortController();
  child.once('exit', () => over.abort());
  await Promise.race([
    new Promise((resolve) => announcer.once('data', resolve)),
    once(over.signal, 'abort'),
  ]);

  const excess = await watchUsage(child.pid, allowance, over.signal);
  if (excess) child.kill('SIGKILL');
  return excess;
}

/** Returns a function that waits for the rest of the output. What `onLine` throws comes out there. */
function capture(
  child: ChildProcess,
  {
    onLine,
    stop,
    isOver,
  }: Pick<ProcessOptions, 'onLine'> & { stop: () => void; isOver: () => boolean },
): () => Promise<string> {
  const output = cappedOutput();
  const closed = new Promise((resolve) => child.once('close', resolve));
  const thrown: unknown[] = [];

  const splitters = (['stdout', 'stderr'] as const).map((stream) => {
    const lines = onLine && lineSplitter((line) => onLine(line, stream));
    child[stream]?.on('data', (chunk: Buffer) => {
      output.write(chunk);
      try {
        if (thrown.length === 0 && !isOver()) lines?.write(chunk);
      } catch (error) {
        thrown.push(error);
        stop();
      }
    });
    return lines;
  });

  return async () => {
    await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
    for (const stream of child.stdio) stream?.destroy();
    if (thrown.length > 0) throw thrown[0];
    for (const lines of splitters) lines?.end();
    return output.text();
  };
}

function confinementFailed(output: string): Fault {
  return new Fault(
    'tests',
    `The test command could not be started under confinement: ${output.trim() || 'no reason was given'}.`,
    'Try again. If it keeps happening, turn confinement off.',
    [{ kind: 'setting', name: 'tests.confine' }],
  );
}

/** No route to an address, a refused connection, and a name server that is not there. */
const FAILURE_COUNTERS = new Set(['OutNoRoutes', 'AttemptFails', 'NoPorts']);

/** Reads Linux's `/proc/net/snmp`, where each row of names is followed by a row of their values. */
function failedConnectionsIn(counters: string): number {
  const rows = counters.split('\n').map((row) => row.split(' '));
  const values = rows.flatMap((names, row) =>
    names.flatMap((name, column) =>
      FAILURE_COUNTERS.has(name) ? (rows[row + 1]?.[column] ?? []) : [],
    ),
  );
  return values.reduce((sum, value) => sum + Number(value), 0);
}
