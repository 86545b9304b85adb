import { unescape } from 'node:querystring';
import { Fault } from '../../core/fault';
import type { ModelSettings } from '../../core/settings';
import { OPENAI, PRESETS, type Preset } from './presets';

/** Where an endpoint is, and how to be let in. */
export interface Address {
  /** Without a query, credentials or a final slash, so that it is safe to show. */
  readonly baseUrl: string;
  readonly query: Readonly<Record<string, string>>;
  /** Every header that identifies the user. No other reaches the endpoint. */
  readonly headers: Readonly<Record<string, string>>;
  readonly key?: string;
  readonly preset?: Preset;
}

/** Each fix names both ways, since the terminal and the editor show the same message. */
export const SET_MODEL = 'with --model or "GRPO: Choose Model"';
export const SET_URL = 'with --base-url or "GRPO: Choose Model"';
export const SET_KEY = 'in OPENAI_API_KEY or with "GRPO: Choose Model"';

export function addressOf(
  settings: Pick<ModelSettings, 'baseUrl' | 'apiKey'>,
  env: NodeJS.ProcessEnv,
): Address {
  const key = parseKey(settings.apiKey);
  const written = settings.baseUrl?.trim() || (key && OPENAI.baseUrl);
  if (!written) {
    throw new Fault(
      'no-model',
      'No endpoint is set for the model.',
      `Set a base URL ${SET_URL}, or an OpenAI key in OPENAI_API_KEY. The model "local" needs neither.`,
    );
  }

  const url = parseUrl(written);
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

function parseKey(written: string | undefined): string | undefined {
  const key = written?.trim();
  if (key && /[^ -~]/.test(key)) {
    throw new Fault(
      'key',
      'The API key holds a line break or another character that no key has.',
      `Copy it again and set it ${SET_KEY}.`,
    );
  }
  return key || undefined;
}

function parseUrl(written: string): URL {
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new Fault(
    'endpoint',
    `The base URL "${written}" is not a valid http:// or https:// URL.`,
    `Set one such as http://127.0.0.1:11434/v1 ${SET_URL}.`,
  );
}

function headersFor(
  url: URL,
  { key, preset, env }: Pick<Address, 'key' | 'preset'> & { env: NodeJS.ProcessEnv },
): Record<string, string> {
  const headers = { ...preset?.headers };
  if (key) {
    headers.authorization = `Bearer ${key}`;
    if (preset?.keyHeader) headers[preset.keyHeader] = key;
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
