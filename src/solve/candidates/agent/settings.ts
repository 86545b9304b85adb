export interface AgentSettings {
  /** A preset or a shell line. With one, the agent plays the candidates and the model only reflects. */
  readonly command?: string;
  /** For one run of the agent. */
  readonly timeoutSeconds?: number;
  /** How many runs may be under way at once. */
  readonly parallel?: number;
}

export const DEFAULT_AGENT = { timeoutSeconds: 900, parallel: 2 } as const;
export const MOST_PARALLEL_AGENTS = 16;
