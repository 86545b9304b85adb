import OpenAI, { type APIError } from 'openai';
import { fetch, type RequestInit } from 'undici';
import { describeWait } from '../faults';
import { LONGEST_TIMER_MS } from '../settings';
import type { Address } from './address';
import { Failure, failureOf, failureOfStatus } from './failure';
import { createDispatcher } from './network';

/** One server. The `openai` package is only its HTTP client, whatever protocol it speaks. */
export interface Endpoint {
  readonly address: Address;
  /** Makes one request, once. It rejects with a `Failure`, or with the signal's reason. */
  request<T>(work: Work<T>, options: RequestOptions): Promise<T>;
  close(): Promise<void>;
}

export type Work<T> = (line: Line) => Promise<T>;

export interface Line {
  readonly client: OpenAI;
  readonly signal: AbortSignal;
  /** Restarts the timer that ends a silent request. */
  readonly heard: () => void;
}

interface RequestOptions {
  readonly signal: AbortSignal;
  /** For requests that should be answered sooner than a model's. */
  readonly silenceMs?: number;
}

class Client extends OpenAI {
  /** The package would drop every body that is not shaped like OpenAI's own. */
  protected override makeStatusError(
    status: number,
    body: object | undefined,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    throw failureOfStatus(status, body ?? text, headers);
  }
}

export function openEndpoint(
  address: Address,
  { env, silenceMs }: { env: NodeJS.ProcessEnv; silenceMs: number },
): Endpoint {
  const dispatcher = createDispatcher(env);
  // These replace the package's headers, which it fills from OPENAI_* variables for any host.
  const headers = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'grpo-lessons',
    ...address.headers,
  };
  const client = new Client({
    baseURL: address.baseUrl,
    defaultQuery: address.query,
    apiKey: 'replaced',
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
    logLevel: 'off',
    fetch: (url, init) => {
      // A followed redirect would carry a key header to wherever it points.
      const request = { ...init, headers, dispatcher, redirect: 'manual' } as RequestInit;
      return fetch(url as string, request) as unknown as Promise<Response>;
    },
  });

  async function request<T>(work: Work<T>, options: RequestOptions): Promise<T> {
    options.signal.throwIfAborted();
    const allowedMs = Math.min(silenceMs, options.silenceMs ?? LONGEST_TIMER_MS);
    const own = new AbortController();
    const stop = (): void => own.abort();
    const timer = setTimeout(stop, allowedMs);
    options.signal.addEventListener('abort', stop);
    try {
      return await work({ client, signal: own.signal, heard: () => timer.refresh() });
    } catch (error) {
      options.signal.throwIfAborted();
      if (own.signal.aborted) throw new Failure('stalled', `silent for ${describeWait(allowedMs)}`);
      throw failureOf(error);
    } finally {
      clearTimeout(timer);
      options.signal.removeEventListener('abort', stop);
    }
  }

  return { address, request, close: () => dispatcher.destroy() };
}
