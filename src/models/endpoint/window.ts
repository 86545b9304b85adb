import * as z from 'zod';
import { faultOf } from '../faults';
import { LOOKUP_SILENCE_MS, Tokens } from './catalog';
import type { Endpoint } from './endpoint';
import { Failure } from './failure';
import { says, WRONG_KEY } from './quirks';

/** Asks a route beside `/v1`. A body makes it a POST. Resolves to nothing when it is not served. */
type Ask = (route: string, body?: object) => Promise<unknown>;

const OLLAMA_DEFAULT_WINDOW = 4096;

/** The window that a self-hosted server has loaded, often a fraction of what the model could take. */
export async function loadedWindow(
  endpoint: Endpoint,
  model: string,
  signal: AbortSignal,
): Promise<number | undefined> {
  const root = endpoint.address.baseUrl.replace(/\/v1$/, '');

  const ask: Ask = async (route, body) => {
    try {
      return await endpoint.request(
        (line) => {
          const options = { body, signal: line.signal };
          return body
            ? line.client.post(root + route, options)
            : line.client.get(root + route, options);
        },
        { signal, silenceMs: body ? undefined : LOOKUP_SILENCE_MS },
      );
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      // llama.cpp lists its models to anyone, so this is the first that we hear of a wrong key.
      if (route === '/props' && says(WRONG_KEY, error.message))
        throw faultOf(error, endpoint.address);
      return undefined;
    }
  };

  return (await llamaCpp(ask)) ?? (await ollama(ask, model)) ?? (await lmStudio(ask, model));
}

const Properties = z.object({ default_generation_settings: z.object({ n_ctx: Tokens }) });

async function llamaCpp(ask: Ask): Promise<number | undefined> {
  return Properties.safeParse(await ask('/props')).data?.default_generation_settings.n_ctx;
}

const Running = z.object({
  models: z.array(z.object({ name: z.string(), context_length: Tokens })),
});
const Shown = z.object({ parameters: z.string() });

async function ollama(ask: Ask, model: string): Promise<number | undefined> {
  if (!Running.safeParse(await ask('/api/ps')).success) return undefined;

  // The window depends on the version and the machine, and shows only once the model is loaded.
  // A request with no prompt loads it and generates nothing.
  await ask('/api/generate', { model, stream: false });
  const running = Running.safeParse(await ask('/api/ps')).data?.models;
  const loaded = running?.find(({ name }) => name === model || name === `${model}:latest`);
  if (loaded?.context_length) return loaded.context_length;

  const parameters = Shown.safeParse(await ask('/api/show', { model })).data?.parameters ?? '';
  return Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1] ?? OLLAMA_DEFAULT_WINDOW);
}

const Studio = z.object({
  data: z.array(z.object({ id: z.string(), loaded_context_length: Tokens })),
});

async function lmStudio(ask: Ask, model: string): Promise<number | undefined> {
  const models = Studio.safeParse(await ask('/api/v0/models')).data?.data;
  return models?.find(({ id }) => id === model)?.loaded_context_length;
}
