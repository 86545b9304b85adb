import type { EditFormat } from './chat';

/** What the user chose, by flag, environment or editor setting. A repository sets none of it. */
export interface Settings {
  readonly model: ModelSettings;
  readonly tests: TestSettings;
  readonly agent?: AgentSettings;
}

export interface AgentSettings {
  /** A preset or a shell line. With one, the agent plays the candidates and the model only reflects. */
  readonly command?: string;
  /** For one run of the agent. */
  readonly timeoutSeconds?: number;
  /** How many runs may be under way at once. */
  readonly parallel?: number;
}

export interface ModelSettings {
  readonly baseUrl?: string;
  /** A key that the user stored for this endpoint. */
  readonly apiKey?: string;
  /** The variable that holds this endpoint's key. With neither, a provider gets its usual one. */
  readonly apiKeyVariable?: string;
  /** A model at the endpoint, or `local`, or `local:<hub name or path>`. */
  readonly name?: string;
  /** For every call that is not a candidate's; `name` when absent. */
  readonly reflector?: string;
  /** A model at the endpoint's `/embeddings`. Without one, episodes are found by words alone. */
  readonly embedder?: string;
  /** How long the endpoint may stay silent. */
  readonly requestTimeoutSeconds?: number;
  readonly editFormat?: EditFormat;
  /** The model's window in tokens, where the endpoint does not tell. */
  readonly window?: number;
  /** By model name. */
  readonly prices?: Readonly<Record<string, Price>>;
}

/** US dollars for a million tokens. */
export interface Price {
  readonly input: number;
  readonly output: number;
}

/** These override `.grpo/config.json`, and grant access whether or not it asks for any. */
export interface TestSettings {
  readonly command?: string;
  readonly timeoutSeconds?: number;
  readonly network?: boolean;
  readonly environment?: readonly string[];
  readonly ignoredFiles?: readonly string[];
  /** `false` runs tests unconfined, without asking, even where confinement works. */
  readonly confine?: boolean;
}

/** Hard caps for one whole command. */
export interface Budget {
  readonly maxTokens?: number;
  readonly maxCost?: number;
  readonly maxSeconds?: number;
}

export const DEFAULT_REQUEST_TIMEOUT_SECONDS = 300;
export const DEFAULT_AGENT = { timeoutSeconds: 900, parallel: 2 } as const;
export const MOST_PARALLEL_AGENTS = 16;
