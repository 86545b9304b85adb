import type { ProtocolName } from './endpoint/protocols/all';

/** A well-known endpoint: what a model picker offers, and what the client must know of it. */
export interface Preset {
  readonly id: string;
  readonly label: string;
  /** A part in angle brackets is for the user to fill in. */
  readonly baseUrl: string;
  /** Absent for a server that needs no key. */
  readonly key?: UsualKey;
  /** Recognises its base URLs. Servers that users run themselves are asked what they are. */
  readonly recognisedBy?: RegExp;
  /** Assumed when the endpoint does not tell: a window that its current models all reach. */
  readonly window?: number;
  /** A header that must carry the key besides `Authorization`. */
  readonly keyHeader?: string;
  /** Chat Completions when absent. */
  readonly protocol?: ProtocolName;
  /** The field of a chat request that sends those with one value to the same cache. */
  readonly cacheKeyField?: 'prompt_cache_key' | 'session_id';
  /** Its `/models` lists what could be deployed, and not what can be called. */
  readonly listsUndeployed?: boolean;
  /** A route that checks the key, where `/models` is open to all. */
  readonly keyRoute?: string;
}

/** The variable that usually holds a provider's key, and where that key may go. */
export interface UsualKey {
  readonly variable: string;
  /** Matches the whole of each host that the provider itself runs. */
  readonly host: RegExp;
  /** The variable by which the provider's own tools send the key somewhere else. */
  readonly baseUrlVariable?: string;
}

export const OPENAI: Preset = {
  id: 'openai',
  label: 'OpenAI',
  baseUrl: 'https://api.openai.com/v1',
  key: {
    variable: 'OPENAI_API_KEY',
    host: /^api\.openai\.com$/,
    baseUrlVariable: 'OPENAI_BASE_URL',
  },
  recognisedBy: /^https:\/\/api\.openai\.com\//,
  window: 128_000,
  protocol: 'responses',
  cacheKeyField: 'prompt_cache_key',
};

export const PRESETS: readonly Preset[] = [
  OPENAI,
  {
    id: 'azure',
    label: 'Azure OpenAI',
    baseUrl: 'https://<resource>.openai.azure.com/openai/v1',
    key: {
      variable: 'AZURE_OPENAI_API_KEY',
      host: /^[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/,
      baseUrlVariable: 'AZURE_OPENAI_ENDPOINT',
    },
    recognisedBy: /^https:\/\/[^/]+\.azure\.(com|us|cn)\/|\/openai\/deployments\/|[?&]api-version=/,
    window: 128_000,
    keyHeader: 'api-key',
    cacheKeyField: 'prompt_cache_key',
    listsUndeployed: true,
  },
  {
    id: 'anthropic',
    label: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    key: {
      variable: 'ANTHROPIC_API_KEY',
      host: /^api\.anthropic\.com$/,
      baseUrlVariable: 'ANTHROPIC_BASE_URL',
    },
    recognisedBy: /^https:\/\/api\.anthropic\.com\//,
    window: 200_000,
    protocol: 'messages',
  },
  {
    id: 'gemini',
    label: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    key: {
      variable: 'GEMINI_API_KEY',
      host: /^generativelanguage\.googleapis\.com$/,
      baseUrlVariable: 'GOOGLE_GEMINI_BASE_URL',
    },
    recognisedBy: /^https:\/\/generativelanguage\.googleapis\.com\//,
    window: 128_000,
  },
  {
    id: 'openrouter',
    label: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    key: { variable: 'OPENROUTER_API_KEY', host: /^openrouter\.ai$/ },
    recognisedBy: /^https:\/\/openrouter\.ai\//,
    keyRoute: '/key',
    cacheKeyField: 'session_id',
  },
  {
    id: 'deepseek',
    label: 'DeepSeek',
    baseUrl: 'https://api.deepseek.com/v1',
    key: { variable: 'DEEPSEEK_API_KEY', host: /^api\.deepseek\.com$/ },
    recognisedBy: /^https:\/\/api\.deepseek\.com\//,
    window: 64_000,
  },
  { id: 'ollama', label: 'Ollama', baseUrl: 'http://127.0.0.1:11434/v1' },
  { id: 'lmstudio', label: 'LM Studio', baseUrl: 'http://127.0.0.1:1234/v1' },
  { id: 'llamacpp', label: 'llama.cpp', baseUrl: 'http://127.0.0.1:8080/v1' },
];
