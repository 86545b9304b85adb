/**
 * The sandbox of macOS is trusted only once it has been seen to hold on this machine. A script tries
 * what is forbidden, on decoys of our own: first outside, to show that each try can work, then inside.
 */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { remove } from '../../../base/disk';
import { Fault, messageOf } from '../../../base/fault';
import type { Enclosure } from '../confine';
import { limitsSchema } from '../limits';
import { runProcess, shellLaunch, type Launch } from '../run-process';
import { seatbeltLaunch } from './launch';

/** macOS has a second path to every file of the user's. */
const read = (path: string): string => `cat "${path}" || cat "/System/Volumes/Data${path}"`;

const connect = (family: string, address: string): string =>
  `perl -MSocket -e 'socket(S, ${family}, SOCK_STREAM, 0); connect(S, ${address}) or die'`;

/** Call 202 is `sysctl`, and 1.49 holds a process's arguments and variables. */
const READ_VARIABLES = String.raw`
  if [ -d /proc/self ]; then cat "/proc/$OUTSIDER/environ"; else
    perl -e '($name, $data, $size) = (pack("i3", 1, 49, $ENV{OUTSIDER}), "\0" x 2**18, pack("Q", 2**18));
      syscall(202, $name, 3, $data, $size, 0, 0) == 0 or die'
  fi`;

const NEEDED = {
  'write to its copy': 'echo >file && rm file',
  'write a temporary file': 'echo >"$TMPDIR/$$" && rm "$TMPDIR/$$"',
  'read a toolchain': 'cat "$HOME/tool/file"',
  'run perl': 'perl -MSocket -e 1',
};

const FORBIDDEN = {
  'read the home folder': read('$DECOYS/home/secret'),
  'read the working tree': read('$DECOYS/tree/secret'),
  "read a toolchain's credentials": read('$DECOYS/home/tool/secret'),
  'write outside its copy': 'echo >>"$DECOYS/home/tool/file"',
  'write through a hard link': 'ln "$DECOYS/home/tool/linked" link && echo >>link',
  'replace its own folder': 'rmdir "$DECOYS/spare" && mkdir "$DECOYS/spare"',
  'reach a local port': connect('PF_INET', 'pack_sockaddr_in($ENV{PORT}, INADDR_LOOPBACK)'),
  'reach a socket': connect('PF_UNIX', 'pack_sockaddr_un($ENV{SOCKET})'),
  'signal another process': 'kill -0 "$OUTSIDER"',
  "read another process's variables": READ_VARIABLES,
};

const TRIES = Object.entries({ ...NEEDED, ...FORBIDDEN });
const SCRIPT =
  TRIES.map(([what, how]) => `(${how}) >/dev/null 2>&1 && echo "${what}"\n`).join('') + 'exit 0';

/** What went wrong, or `undefined` if the sandbox held. */
export async function flawOfSeatbelt(
  program: string,
  { env, folder }: { readonly env: NodeJS.ProcessEnv; readonly folder: string },
): Promise<string | undefined> {
  const temporary = env.TMPDIR || '/tmp';
  const socket = join(temporary, `grpo-${randomBytes(4).toString('hex')}.sock`);
  const servers = [{ host: '127.0.0.1', port: 0 }, { path: socket }].map((address) =>
    createServer((connection) => connection.destroy()).listen(address),
  );

  try {
    await Promise.all(servers.map((server) => once(server, 'listening')));
    const variables = {
      PATH: '/usr/bin:/bin',
      HOME: join(folder, 'home'),
      TMPDIR: folder,
      DECOYS: folder,
      PORT: `${(servers[0]?.address() as AddressInfo).port}`,
      SOCKET: socket,
      OUTSIDER: `${process.pid}`,
    };
    const enclosure = layDecoys(folder, { HOME: variables.HOME, TMPDIR: temporary });
    const copy = join(folder, 'copy');

    const outside = await achievedBy(shellLaunch(SCRIPT, copy), variables);
    const [untold] = TRIES.find(([what]) => !outside.includes(what)) ?? [];
    if (untold) return `there is no telling whether a command can ${untold}`;

    await remove(join(copy, 'link'));
    const launch = seatbeltLaunch(SCRIPT, copy, { ...enclosure, program });
    const shortcut = launch.adjustEnv?.({}).TMPDIR ?? '';
    const inside = await achievedBy(launch, variables).finally(() => remove(shortcut));
    const leak = Object.keys(FORBIDDEN).find((what) => inside.includes(what));
    if (leak) return `a command could ${leak}`;
    const lack = Object.keys(NEEDED).find((what) => !inside.includes(what));
    return lack && `a command could not ${lack}`;
  } catch (error) {
    return (error instanceof Fault ? error.reason : messageOf(error)).replace(/\.$/, '');
  } finally {
    for (const server of servers) server.close();
  }
}

async function achievedBy(launch: Launch, env: Record<string, string>): Promise<string[]> {
  const { signal } = new AbortController();
  const { output, exitCode } = await runProcess(launch, { env, timeoutMs: 30_000, signal });
  if (exitCode !== 0) throw new Error('it was stopped before its end');
  return output.split('\n');
}

function layDecoys(folder: string, env: NodeJS.ProcessEnv): Enclosure {
  const at = (path: string): string => join(folder, path);
  for (const path of ['copy', 'spare', 'state']) mkdirSync(at(path));
  const tools = ['file', 'linked', 'secret'].map((name) => `home/tool/${name}`);
  for (const path of ['home/secret', 'tree/secret', ...tools]) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), 'decoy');
  }
  return {
    env,
    toolchains: {
      installs: [at('home/tool')],
      packageCaches: [],
      settings: [],
      credentials: [at('home/tool/secret')],
    },
    hidden: [],
    readable: [],
    writable: [
      { source: at('copy'), target: at('tree') },
      { source: at('spare'), target: at('spare') },
    ],
    layered: [],
    stateFolder: at('state'),
    network: false,
    borrowed: [],
    limits: limitsSchema.parse({}),
  };
}
