/** A well-known endpoint: what a model picker offers, and what the client must know of it. */
export interface Preset {
  readonly id: string;
  readonly label: string;
  /** A part in angle brackets is for the user to fill in. */
  readonly baseUrl: string;
  readonly needsKey: boolean;
  /** Recognises its base URLs. Servers that users run themselves are asked what they are. */
  readonly recognisedBy?: RegExp;
  /** Assumed when the endpoint does not tell: a window that its current models all reach. */
  readonly window?: number;
  /** A header that must carry the key besides `Authorization`. */
  readonly keyHeader?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** A route that checks the key, where `/models` is open to all. */
  readonly keyRoute?: string;
}

export const OPENAI: Preset = {
  id: 'openai',
  label: 'OpenAI',
  baseUrl: 'https://api.openai.com/v1',
  needsKey: true,
  recognisedBy: /^https:\/\/api\.openai\.com\//,
  window: 128_000,
};

export const PRESETS: readonly Preset[] = [
  OPENAI,
  {
    id: 'azure',
    label: 'Azure OpenAI',
    baseUrl: 'https://<resource>.openai.azure.com/openai/v1',
    needsKey: true,
    recognisedBy: /^https:\/\/[^/]+\.azure\.(com|us|cn)\/|\/openai\/deployments\/|[?&]api-version=/,
    window: 128_000,
    keyHeader: 'api-key',
  },
  {
    id: 'anthropic',
    label: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    needsKey: true,
    recognisedBy: /^https:\/\/api\.anthropic\.com\//,
    window: 200_000,
    keyHeader: 'x-api-key',
    headers: { 'anthropic-version': '2023-06-01' },
  },
  {
    id: 'gemini',
    label: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    needsKey: true,
    recognisedBy: /^https:\/\/generativelanguage\.googleapis\.com\//,
    window: 128_000,
  },
  {
    id: 'openrouter',
    label: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    needsKey: true,
    recognisedBy: /^https:\/\/openrouter\.ai\//,
    keyRoute: '/key',
  },
  {
    id: 'deepseek',
    label: 'DeepSeek',
    baseUrl: 'https://api.deepseek.com/v1',
    needsKey: true,
    recognisedBy: /^https:\/\/api\.deepseek\.com\//,
    window: 64_000,
  },
  { id: 'ollama', label: 'Ollama', baseUrl: 'http://127.0.0.1:11434/v1', needsKey: false },
  { id: 'lmstudio', label: 'LM Studio', baseUrl: 'http://127.0.0.1:1234/v1', needsKey: false },
  { id: 'llamacpp', label: 'llama.cpp', baseUrl: 'http://127.0.0.1:8080/v1', needsKey: false },
];
