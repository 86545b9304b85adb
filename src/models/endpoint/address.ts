import { unescape } from 'node:querystring';
import { Fault } from '../../base/fault';
import { keyFor, type Key, type KeySettings } from '../keys';
import { OPENAI, PRESETS, type Preset } from '../presets';
import type { ModelSettings } from '../settings';

/** Where an endpoint is, and how to be let in. */
export interface Address {
  /** Without a query, credentials or a final slash, so that it is safe to show. */
  readonly baseUrl: string;
  readonly query: Readonly<Record<string, string>>;
  /** Every header that identifies the user. No other reaches the endpoint. */
  readonly headers: Readonly<Record<string, string>>;
  readonly key: Key;
  readonly preset?: Preset;
}

/** Each fix names both ways, since the terminal and the editor show the same message. */

export type AddressSettings = KeySettings & Pick<ModelSettings, 'baseUrl'>;

export function addressOf(settings: AddressSettings, env: NodeJS.ProcessEnv): Address {
  const written = settings.baseUrl?.trim() || impliedBaseUrl(settings, env);
  if (!written) {
    throw new Fault(
      'no-model',
      'No endpoint is set for the model.',
      'Set a base URL, or an OpenAI key in OPENAI_API_KEY. The model "local" needs neither.',
      [{ kind: 'set-endpoint' }],
    );
  }

  const url = parseUrl(written);
  const key = keyFor(url, settings, env);
  const preset = PRESETS.find(({ recognisedBy }) => recognisedBy?.test(url.href));
  // Providers' consoles show the address of the chat route, and that is what people paste.
  const path = url.pathname.replace(/\/+$/, '').replace(/\/chat\/completions$/, '');
  return {
    baseUrl: url.origin + path,
    query: Object.fromEntries(url.searchParams),
    headers: headersFor(url, { key, preset, env }),
    key,
    preset,
  };
}

/** OpenAI's key alone means OpenAI. A variable that the user names could be any endpoint's. */
function impliedBaseUrl(
  { apiKey, apiKeyVariable }: KeySettings,
  env: NodeJS.ProcessEnv,
): string | undefined {
  if (apiKeyVariable) return undefined;
  return keyFor(new URL(OPENAI.baseUrl), { apiKey }, env).value && OPENAI.baseUrl;
}

function parseUrl(written: string): URL {
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new Fault(
    'endpoint',
    `The base URL "${written}" is not a valid http:// or https:// URL.`,
    'Set one such as http://127.0.0.1:11434/v1.',
    [{ kind: 'set-endpoint' }],
  );
}

function headersFor(
  url: URL,
  { key, preset, env }: Pick<Address, 'key' | 'preset'> & { env: NodeJS.ProcessEnv },
): Record<string, string> {
  const headers = { ...preset?.headers };
  if (key.value) {
    headers.authorization = `Bearer ${key.value}`;
    if (preset?.keyHeader) headers[preset.keyHeader] = key.value;
  }
  if (url.username) {
    const credentials = unescape(`${url.username}:${url.password}`);
    headers.authorization = `Basic ${Buffer.from(credentials).toString('base64')}`;
  }
  if (preset === OPENAI) {
    if (env.OPENAI_ORG_ID) headers['openai-organization'] = env.OPENAI_ORG_ID;
    if (env.OPENAI_PROJECT_ID) headers['openai-project'] = env.OPENAI_PROJECT_ID;
  }
  return headers;
}
