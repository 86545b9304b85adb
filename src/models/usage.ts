export interface Usage {
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** The endpoint reported no usage for some call, so the tokens are partly our estimate. */
  readonly estimated: boolean;
  /** In US dollars; `null` when a price is unknown. */
  readonly cost: number | null;
}

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, estimated: false, cost: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    estimated: a.estimated || b.estimated,
    cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
  };
}

export function totalTokens(usage: Usage): number {
  return usage.inputTokens + usage.outputTokens;
}

export function usageSince(earlier: Usage, now: Usage): Usage {
  return {
    ...now,
    inputTokens: now.inputTokens - earlier.inputTokens,
    outputTokens: now.outputTokens - earlier.outputTokens,
    cost: now.cost === null ? null : now.cost - (earlier.cost ?? 0),
  };
}

/** In US dollars; `null` without a price. */
export function costOf(price: Price | undefined, input: number, output: number): number | null {
  return price ? (input * price.input + output * price.output) / 1e6 : null;
}

/** US dollars for a million tokens. */
export interface Price {
  readonly input: number;
  readonly output: number;
}
