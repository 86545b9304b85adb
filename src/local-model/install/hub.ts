import { fetch, type Dispatcher, type Response } from 'undici';
import * as z from 'zod';
import { Fault } from '../../base/fault';
import { createDispatcher, describeCause, rootCause } from '../../models/endpoint/network';

/** Hugging Face, or the mirror in HF_ENDPOINT. */
export interface Hub {
  readonly origin: string;
  /** The files of a model's main branch; `undefined` if the hub does not serve it to us. */
  list(repository: string, signal: AbortSignal): Promise<HubFile[] | undefined>;
  /** Hubs list the files of a gated model, and refuse only their content. */
  serves(file: HubFile, signal: AbortSignal): Promise<boolean>;
  read(file: HubFile, options: { from: number; signal: AbortSignal }): Promise<Response>;
  close(): Promise<void>;
}

export interface HubFile {
  readonly repository: string;
  readonly path: string;
  readonly bytes: number;
  /** A large file is known by its SHA-256, and a small one by its git object name. */
  readonly checksum: { readonly kind: 'sha256' | 'git'; readonly hex: string };
}

const Hex = z.string().regex(/^[\da-f]{40,64}$/);
const Tree = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    size: z.number(),
    oid: Hex,
    lfs: z.object({ oid: Hex }).nullish(),
  }),
);

const NOT_SERVED = [401, 403, 404, 410, 451];
const ANSWER_WITHIN_MS = 30_000;

export const FIX_HUB = 'Check the network and run it again, or set HF_ENDPOINT to a mirror.';

export function openHub(env: NodeJS.ProcessEnv): Hub {
  const origin = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const dispatcher: Dispatcher = createDispatcher(env);
  // `fetch` drops the token when a redirect leaves the hub for its file store.
  const token: Record<string, string> = env.HF_TOKEN
    ? { authorization: `Bearer ${env.HF_TOKEN.trim()}` }
    : {};
  const headers = { ...token, 'user-agent': 'grpo-lessons', 'accept-encoding': 'identity' };

  const urlOf = ({ repository, path }: HubFile): string =>
    `${origin}/${repository}/resolve/main/${path.split('/').map(encodeURIComponent).join('/')}`;

  async function ask<T>(
    signal: AbortSignal,
    question: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const deadline = AbortSignal.timeout(ANSWER_WITHIN_MS);
    try {
      return await question(AbortSignal.any([signal, deadline]));
    } catch (error) {
      signal.throwIfAborted();
      if (rootCause(error) instanceof Fault) throw rootCause(error);
      const cause = deadline.aborted ? 'no answer' : describeCause(error);
      throw new Fault(
        'endpoint',
        `Cannot get the built-in model from ${origin}: ${cause}.`,
        FIX_HUB,
      );
    }
  }

  return {
    origin,

    list: (repository, signal) =>
      ask(signal, async (signal) => {
        const response = await fetch(`${origin}/api/models/${repository}/tree/main`, {
          headers,
          dispatcher,
          signal,
        });
        if (NOT_SERVED.includes(response.status)) return undefined;
        if (!response.ok) throw new Error(`HTTP ${response.status}`);

        const entries = Tree.safeParse(await response.json()).data;
        if (!entries) throw new Error('its answer is not a list of files');
        return entries
          .filter(({ type }) => type === 'file')
          .map(({ path, size, oid, lfs }): HubFile => ({
            repository,
            path,
            bytes: size,
            checksum: lfs ? { kind: 'sha256', hex: lfs.oid } : { kind: 'git', hex: oid },
          }));
      }),

    serves: (file, signal) =>
      ask(signal, async (signal) => {
        const { status } = await fetch(urlOf(file), {
          method: 'HEAD',
          headers,
          dispatcher,
          signal,
        });
        return !NOT_SERVED.includes(status);
      }),

    read: (file, { from, signal }) =>
      fetch(urlOf(file), {
        headers: from > 0 ? { ...headers, range: `bytes=${from}-` } : headers,
        dispatcher,
        signal,
      }),

    close: () => dispatcher.destroy(),
  };
}
