import tls from 'node:tls';
import { Agent, Pool, ProxyAgent, type Dispatcher } from 'undici';
import { codeOf, Fault, messageOf } from '../../base/fault';

/**
 * Routes each origin directly or through the user's proxy. Its own timeouts are off: they would
 * end a slow model's reply at 300 s whatever the user had allowed.
 */
export function createDispatcher(env: NodeJS.ProcessEnv): Dispatcher {
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  const trust = { ca: trustedCertificates() };
  return new Agent({
    factory(origin) {
      const uri = proxyFor(new URL(origin), env);
      return uri
        ? new ProxyAgent({ ...patient, uri, requestTls: trust, proxyTls: trust })
        : new Pool(origin, { ...patient, connect: trust, autoSelectFamily: true });
    },
  });
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(hostname);
}

export function proxyFor(url: URL, env: NodeJS.ProcessEnv): string | undefined {
  const variable = (name: string): string | undefined => env[name] || env[name.toUpperCase()];
  const proxy = (url.protocol === 'https:' && variable('https_proxy')) || variable('http_proxy');
  const exceptions = variable('no_proxy')?.split(/[\s,]+/) ?? [];
  if (!proxy || isLoopback(url) || exceptions.some((entry) => covers(entry, url))) return undefined;

  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (!/^https?:/.test(address) || !URL.canParse(address)) {
    throw new Fault(
      'endpoint',
      'The proxy is not a valid http:// or https:// URL.',
      'Correct HTTPS_PROXY and HTTP_PROXY, or "http.proxy" in the editor.',
    );
  }
  return address;
}

function covers(exception: string, url: URL): boolean {
  if (exception === '*') return true;
  const [, domain, port] = /^\*?\.?(.+?)(?::(\d+))?$/.exec(exception.toLowerCase()) ?? [];
  const usedPort = url.port || (url.protocol === 'https:' ? '443' : '80');
  if (!domain || (port && port !== usedPort)) return false;
  return url.hostname === domain || url.hostname.endsWith(`.${domain}`);
}

/** Node's roots and the system's, where a company installs its own. Node 22.15 can read those. */
function trustedCertificates(): string[] | undefined {
  const { getCACertificates: read } = tls as { getCACertificates?: (store: string) => string[] };
  return read && [...read('default'), ...read('system')];
}

/** The error at the bottom of "fetch failed", which is the one that says what happened. */
export function rootCause(error: unknown): unknown {
  if (error instanceof AggregateError && error.errors.length > 0) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

export function describeCause(error: unknown): string {
  const cause = rootCause(error);
  const message = messageOf(cause).trim().replace(/\.$/, '');
  const code = codeOf(cause);
  return code && !message.includes(code) ? `${message} (${code})` : message;
}
