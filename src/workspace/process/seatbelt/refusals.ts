/**
 * A test that the sandbox makes fail is green for the user, and would reward a patch that works around
 * the sandbox. macOS counts no refusals for us, so they are told from the words of a failed run.
 */
import { readFileSync } from 'node:fs';
import { inspect, walk } from '../../../base/disk';
import { Fault } from '../../../base/fault';
import { isWithin } from '../paths';

const REFUSED_SOCKET = new RegExp(
  [
    /\b(listen|connect|bind|send) EPERM|getaddrinfo (ENOTFOUND|EAI_AGAIN)|TypeError: fetch failed/, // Node
    /\.(bind|connect|sendto)\(.{0,200}?\[Errno 1\]|establish a new connection: \[Errno 1\]/, // Python
    /Connect\w*Error: \[Errno 1\]|urlopen error \[Errno 1\]|nodename nor servname provided/,
    /\b(listen|dial) (tcp|udp).{0,200}?(operation not permitted|no such host)/, // Go
    /tcp (connect|open) error.{0,200}?Operation not permitted/, // Rust
    /SocketException: Operation not permitted|UnknownHostException: /, // Java
  ]
    .map(({ source }) => source)
    .join('|'),
  's',
);

const REFUSED_PATH =
  /[Oo]peration not permitted(?:, \w+|:) (?:'|&apos;)(\/[^'&\n]+)|(?<![^\s"])(\/[^\s"]+)(?:: | \()[Oo]peration not permitted/g;

const LARGEST_REPORT = 8 * 1024 ** 2;

interface FailedRun {
  readonly output: string;
  /** The folder in which runners leave their reports. */
  readonly reports: string;
  /** The slot, in which the sandbox refuses nothing. */
  readonly own: string;
  readonly network: boolean;
}

export async function refuseIfHindered(run: FailedRun): Promise<void> {
  const texts = [run.output];
  await walk(run.reports, (path, entry) => {
    const isReport = entry.isFile() && (inspect(path)?.size ?? 0) < LARGEST_REPORT;
    if (isReport) texts.push(readFileSync(path, 'utf8'));
    return true;
  });
  const said = texts.join('\n');

  const socket = run.network ? undefined : REFUSED_SOCKET.exec(said)?.[0];
  if (socket) {
    throw new Fault(
      'needs-network',
      `The tests use the network (${socket.replace(/\s+/g, ' ')}). On macOS even a port of their own needs it, since the sandbox cannot tell that from your local services.`,
      'They run without it unless you allow it.',
      [{ kind: 'allow-network' }],
    );
  }

  const paths = [...said.matchAll(REFUSED_PATH)].map(([, quoted, bare]) => quoted ?? bare ?? '');
  const refused = paths.find((path) => !isWithin(path, run.own));
  if (refused) {
    throw new Fault(
      'tests',
      `The tests need ${refused}, which the sandbox refuses them. They would fail only in the private copy.`,
      'Have them use a path in the repository or in $TMPDIR, or run the tests unconfined.',
      [{ kind: 'setting', name: 'tests.confine' }],
    );
  }
}
