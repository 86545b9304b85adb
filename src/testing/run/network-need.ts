/**
 * Tells from a failure that a confined test needed the network. Running it again with the network
 * would tell too, but a test may delete the rows of whatever service it reaches.
 */
import { readFileSync } from 'node:fs';
import { unlessUnreachable } from '../../base/disk';

const CONNECTION_ERROR = new RegExp(
  [
    /ECONNREFUSED|ENETUNREACH|EHOSTUNREACH|EAI_AGAIN|ENOTFOUND|fetch failed/, // Node
    /connection refused|network is unreachable|name resolution|name or service not known/, // libc
    /ConnectionRefusedError|ConnectError|gaierror|(could not|couldn't|can't|failed to) connect/,
    /no such host|dial (tcp|udp)/, // Go
    /UnknownHostException|ConnectException/, // Java
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

/** These are hidden along with the network, so the error is one of a missing file. */
const SERVICE_SOCKET = /\/run\/(postgresql|mysqld|redis)\//;

const LOCAL_PORT = /(?:localhost|127\.0\.0\.1|::1)\W{1,4}(?:port\W{1,2})?(\d{2,5})\b/g;

/** A mocked error fails no real connection, and a port where nothing listens refuses the user too. */
export function needsNetwork(
  failure: string,
  { failedConnections }: { readonly failedConnections?: number },
): boolean {
  if (failedConnections === undefined) return false;
  if (SERVICE_SOCKET.test(failure)) return true;
  if (failedConnections === 0 || !showsConnectionError(failure)) return false;
  return localService(failure) !== 'absent';
}

export function showsConnectionError(failure: string): boolean {
  return CONNECTION_ERROR.test(failure);
}

/** Whether anything listens for the user on the local ports that a text names. */
export function localService(text: string): 'unnamed' | 'listening' | 'absent' {
  const ports = [...text.matchAll(LOCAL_PORT)].map(([, port]) => Number(port));
  if (ports.length === 0) return 'unnamed';
  return listeningPorts().some((port) => ports.includes(port)) ? 'listening' : 'absent';
}

/** Each row holds a local address and port, a remote one, and a state, where `0A` is listening. */
function listeningPorts(): number[] {
  const tables = ['tcp', 'tcp6'].map((name) =>
    unlessUnreachable(() => readFileSync(`/proc/net/${name}`, 'utf8')),
  );
  const rows = tables.join('\n').matchAll(/:(\w{4}) \w+:\w{4} 0A /g);
  return [...rows].map(([, port = '']) => parseInt(port, 16));
}
