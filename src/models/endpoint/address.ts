import { unescape } from 'node:querystring';
import { Fault } from '../../base/fault';
import { keyFor, type Key, type KeySettings } from '../keys';
import { OPENAI, PRESETS, type Preset } from '../presets';
import type { ModelSettings } from '../settings';
import { PROTOCOL_NAMES, PROTOCOLS, type ProtocolName } from './protocols/all';

/** Where an endpoint is, and how to be let in. */
export interface Address {
  /** Without a query, credentials or a final slash, so that it is safe to show. */
  readonly baseUrl: string;
  readonly query: Readonly<Record<string, string>>;
  /** Every header that identifies the user. No other reaches the endpoint. */
  readonly headers: Readonly<Record<string, string>>;
  readonly key: Key;
  readonly preset?: Preset;
  readonly protocol: ProtocolName;
  /** The user chose the protocol, so no other is tried. */
  readonly namesProtocol: boolean;
}

export type AddressSettings = KeySettings & Pick<ModelSettings, 'baseUrl' | 'protocol'>;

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
  // Providers' consoles show the address of a route, and that is what people paste.
  const path = url.pathname.replace(/\/+$/, '');
  const pasted = PROTOCOL_NAMES.find((name) => path.endsWith(PROTOCOLS[name].route));
  const named = settings.protocol ?? protocolIn(env);
  const protocol = named ?? preset?.protocol ?? pasted ?? 'chat';
  return {
    baseUrl: url.origin + (pasted ? path.slice(0, -PROTOCOLS[pasted].route.length) : path),
    query: Object.fromEntries(url.searchParams),
    headers: headersFor(url, { key, preset, protocol, env }),
    key,
    preset,
    protocol,
    namesProtocol: named !== undefined,
  };
}

function protocolIn(env: NodeJS.ProcessEnv): ProtocolName | undefined {
  const written = env.GRPO_PROTOCOL?.trim();
  const protocol = PROTOCOL_NAMES.find((name) => name === written);
  if (protocol || !written) return protocol;
  throw new Fault(
    'usage',
    `GRPO_PROTOCOL is "${written}".`,
    `Set it to one of ${PROTOCOL_NAMES.join(', ')}, or unset it.`,
  );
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
  {
    key,
    preset,
    protocol,
    env,
  }: Pick<Address, 'key' | 'preset' | 'protocol'> & { env: NodeJS.ProcessEnv },
): Record<string, string> {
  // A provider wants its own headers for its list of models, whichever protocol is used.
  const own = PROTOCOLS[preset?.protocol ?? protocol];
  const keyHeader = preset?.keyHeader ?? own.keyHeader;
  const headers = { ...own.headers, ...PROTOCOLS[protocol].headers };
  if (key.value) {
    headers.authorization = `Bearer ${key.value}`;
    if (keyHeader) headers[keyHeader] = key.value;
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
