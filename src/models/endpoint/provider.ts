import { faultOf, shutDownFault } from '../faults';
import type { ConnectOptions, Embedder, Model } from '../model';
import { createQueue } from '../queue';
import { countIn, profileOf, silenceAllowedMs, type ModelSettings } from '../settings';
import { addressOf } from './address';
import { isShutDown, namesInService, readCatalog } from './catalog';
import { createChatModel } from './chat-model';
import { createEmbedder } from './embedder';
import { openEndpoint } from './endpoint';
import type { Failure } from './failure';
import { isLoopback } from './network';
import { priceFor, tableEntry } from './prices';
import { REASONING_MODEL } from './quirks';
import { loadedWindow } from './window';

/** The user's endpoint, checked. Its models share one queue. */
export interface Provider {
  model(name: string): Promise<Model>;
  embedder(name: string): Embedder;
  close(): Promise<void>;
}

const DEFAULT_WINDOW = 32_768;
const REMOTE_CONCURRENCY = 8;

export async function connectProvider(
  settings: ModelSettings,
  { env, signal, onNotice }: ConnectOptions & { env: NodeJS.ProcessEnv },
): Promise<Provider> {
  const address = addressOf(settings, env);
  // A server on this machine works through its requests one by one, silent on those that wait.
  const isLocal = isLoopback(new URL(address.baseUrl)) && address.protocol === 'chat';
  const usual = isLocal ? 1 : REMOTE_CONCURRENCY;
  const concurrency = countIn(env, 'GRPO_CONCURRENT_REQUESTS') ?? usual;

  const endpoint = openEndpoint(address, { env, silenceMs: silenceAllowedMs(settings) });
  const queue = createQueue(endpoint, { concurrency, onNotice });
  const catalog = await readCatalog(endpoint, signal).catch(async (error: unknown) => {
    await endpoint.close();
    throw error;
  });
  const offered = namesInService(catalog);
  const explainFor = (model: string) => (failure: Failure) =>
    faultOf(failure, address, { model, offered });

  async function model(name: string): Promise<Model> {
    const listed = catalog.find((one) => one.name === name);
    if (listed?.shutdown) {
      if (isShutDown(listed)) throw shutDownFault(listed.shutdown, { model: name, offered });
      onNotice(`The model "${name}" will be shut down by its provider on ${listed.shutdown}.`);
    }

    const loaded = address.preset ? undefined : await loadedWindow(endpoint, name, signal);
    const served = loaded ?? listed?.window;
    const entry = loaded ? undefined : await tableEntry(name, address);
    const window = served ?? entry?.window ?? address.preset?.window ?? DEFAULT_WINDOW;
    const profile = profileOf(settings, window);
    return createChatModel({
      name,
      profile,
      price: priceFor(settings.prices?.[name], listed?.price ?? entry?.price),
      cacheKeyField: address.preset?.cacheKeyField,
      known: {
        protocol: address.protocol,
        isSettled: address.namesProtocol,
        // A hosted model may think without showing it.
        reasons: !(isLocal || loaded) || REASONING_MODEL.test(name),
      },
      // The user who states a larger window than the server does may know better.
      servedWindow: served && served >= profile.window ? served : undefined,
      queue,
      explain: explainFor(name),
    });
  }

  return {
    model,
    embedder: (name) => createEmbedder({ name, queue, explain: explainFor(name) }),
    close: () => endpoint.close(),
  };
}
