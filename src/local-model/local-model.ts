import { join } from 'node:path';
import { Fault } from '../base/fault';
import type { BuiltInModels } from '../models/connect';
import { addressOf } from '../models/endpoint/address';
import { createChatModel } from '../models/endpoint/chat-model';
import { openEndpoint } from '../models/endpoint/endpoint';
import { faultOf } from '../models/faults';
import type { ConnectOptions, Model } from '../models/model';
import { createQueue } from '../models/queue';
import { countIn, silenceAllowedMs, type ModelSettings } from '../models/settings';
import { startServer, type ChildOptions } from './child';
import { openHub } from './install/hub';
import type { Part } from './install/part';
import { prepare } from './install/prepare';
import { findRuntime } from './install/runtime';
import { isLocal, parseSource } from './install/source';
import { findWeights } from './install/weights';

type LocalOptions = ConnectOptions & ChildOptions & { readonly cacheFolder: string };

/** A longer prompt would take a processor minutes to read. */
const DEFAULT_WINDOW = 8192;

/** Fetches what is missing, starts the model's process, and reaches it like any other endpoint. */
async function openLocalModel(
  name: string,
  settings: ModelSettings,
  options: LocalOptions,
): Promise<{ model: Model; close(): Promise<void> }> {
  const { env, onProgress } = options;
  const threads = countIn(env, 'GRPO_LOCAL_THREADS');
  const { weights, runtime } = await fetchParts(name, options);

  onProgress({ what: `Loading ${weights.name}` });
  const window = settings.window ?? DEFAULT_WINDOW;
  const server = await startServer(
    { runtimeFolder: runtime.path, weightsPath: weights.path, window, threads },
    options,
  );

  const address = addressOf(
    { baseUrl: server.baseUrl, apiKey: server.token, protocol: 'chat' },
    env,
  );
  const endpoint = openEndpoint(address, { env, silenceMs: silenceAllowedMs(settings) });
  // A connection to our own process drops only when it has ended, which is reported as a fault.
  const queue = createQueue(endpoint, { concurrency: 1, onNotice: () => undefined });
  const model = createChatModel({
    name: `local:${weights.name}`,
    profile: {
      window: server.window,
      small: true,
      startsReplies: true,
      editFormat: settings.editFormat ?? 'definition',
    },
    price: { input: 0, output: 0 },
    known: { protocol: 'chat', isSettled: true, reasons: false },
    queue: (work, caller) =>
      queue(work, { ...caller, signal: AbortSignal.any([caller.signal, server.ended]) }),
    explain: (failure) =>
      failure.kind === 'too-long'
        ? new Fault(
            'endpoint',
            `The prompt is too long for the built-in model (${failure.message}).`,
            'Shorten the task, or choose a model with a larger window.',
            [{ kind: 'choose-model' }],
          )
        : faultOf(failure, address),
  });

  async function close(): Promise<void> {
    await server.close();
    await endpoint.close();
  }
  return { model, close };
}

async function fetchParts(
  name: string,
  options: LocalOptions,
): Promise<{ weights: Part; runtime: Part }> {
  const folder = join(options.cacheFolder, 'models');
  const runtime = findRuntime(folder, options.env);
  const hub = openHub(options.env);
  try {
    const weights = await findWeights(parseSource(name), { ...options, folder, hub });
    await prepare({ weights, runtime }, { ...options, folder });
    return { weights, runtime };
  } finally {
    await hub.close();
  }
}

export const BUILT_IN_MODELS: BuiltInModels = { has: isLocal, open: openLocalModel };
