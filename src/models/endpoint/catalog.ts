import * as z from 'zod';
import { parseIfJson } from '../../base/json';
import { faultOf } from '../faults';
import type { Price } from '../usage';
import { addressOf, type AddressSettings } from './address';
import { openEndpoint, type Endpoint } from './endpoint';
import { Failure } from './failure';
import { RESTRICTED_KEY, says } from './quirks';

export interface ListedModel {
  readonly name: string;
  readonly window?: number;
  readonly price?: Price;
  /** The day on which the provider stops serving it, as `2026-12-11`. */
  readonly shutdown?: string;
}

/** Listing models takes a server no work, so a longer silence means that it is not there. */
export const LOOKUP_SILENCE_MS = 20_000;

export const Tokens = z.number().int().positive().optional().catch(undefined);

/** Dollars for one token, as a string. */
const Rate = z
  .string()
  .regex(/^[\d.]+$/)
  .transform((dollars) => Number(dollars) * 1e6);

const Pricing = z
  .object({ prompt: Rate, completion: Rate, input_cache_read: Rate.optional() })
  .transform((rates): Price => ({
    input: rates.prompt,
    output: rates.completion,
    cached: rates.input_cache_read,
  }));

const Entry = z.object({
  id: z.string(),
  /** vLLM */
  max_model_len: Tokens,
  /** OpenRouter, Together */
  context_length: Tokens,
  /** Groq */
  context_window: Tokens,
  /** Mistral */
  max_context_length: Tokens,
  /** Anthropic */
  max_input_tokens: Tokens,
  /** OpenRouter */
  pricing: Pricing.optional().catch(undefined),
  /** OpenAI */
  shutdown_date: z.iso.date().optional().catch(undefined),
});

const Listing = z.union([
  z.array(Entry),
  z.object({ data: z.array(Entry) }).transform(({ data }) => data),
]);

/** For a model picker: the names that an endpoint offers, sorted. None if it keeps no list. */
export async function listModels(
  settings: AddressSettings,
  signal: AbortSignal,
  env: NodeJS.ProcessEnv = process.env,
): Promise<string[]> {
  const endpoint = openEndpoint(addressOf(settings, env), { env, silenceMs: LOOKUP_SILENCE_MS });
  try {
    return namesInService(await readCatalog(endpoint, signal)).sort();
  } finally {
    await endpoint.close();
  }
}

/** Also the check, free of charge, that the endpoint is there and takes the key. */
export async function readCatalog(endpoint: Endpoint, signal: AbortSignal): Promise<ListedModel[]> {
  const keyRoute = endpoint.address.preset?.keyRoute;
  if (keyRoute) await knock(endpoint, keyRoute, signal);

  const entries = Listing.safeParse(await knock(endpoint, '/models', signal)).data ?? [];
  if (endpoint.address.preset?.listsUndeployed) return [];
  return entries.map((entry) => ({
    // Gemini lists "models/gemini-2.5-pro", and its users write the name without the prefix.
    name: endpoint.address.preset?.id === 'gemini' ? entry.id.replace(/^models\//, '') : entry.id,
    window:
      entry.max_model_len ??
      entry.context_length ??
      entry.context_window ??
      entry.max_context_length ??
      entry.max_input_tokens,
    price: entry.pricing,
    shutdown: entry.shutdown_date,
  }));
}

/** On the day itself a model may still answer. */
export function isShutDown({ shutdown }: ListedModel): boolean {
  return shutdown !== undefined && shutdown < new Date().toISOString().slice(0, 10);
}

export function namesInService(catalog: readonly ListedModel[]): string[] {
  return catalog.filter((listed) => !isShutDown(listed)).map(({ name }) => name);
}

/** The route's answer, or nothing if the endpoint is alive but does not serve it. */
async function knock(endpoint: Endpoint, route: string, signal: AbortSignal): Promise<unknown> {
  const get = (): Promise<unknown> =>
    endpoint.request(
      async (line) => {
        const response = await line.client.get(route, { signal: line.signal }).asResponse();
        return parseIfJson(await response.text());
      },
      { signal, silenceMs: LOOKUP_SILENCE_MS },
    );

  try {
    return await get().catch((error: unknown) => {
      if (error instanceof Failure && error.kind === 'dropped') return get();
      throw error;
    });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (isFatal(error)) throw faultOf(error, endpoint.address);
    return undefined;
  }
}

function isFatal({ kind, message }: Failure): boolean {
  if (kind === 'key') return !says(RESTRICTED_KEY, message);
  return ['unreachable', 'certificate', 'stalled', 'dropped'].includes(kind);
}
