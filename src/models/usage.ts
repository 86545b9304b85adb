export interface Usage {
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** How many of the input tokens were read from the provider's cache. Absent when none were. */
  readonly cachedTokens?: number;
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
    ...cached((a.cachedTokens ?? 0) + (b.cachedTokens ?? 0)),
    estimated: a.estimated || b.estimated,
    cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
  };
}

export function totalTokens(usage: Usage): number {
  return usage.inputTokens + usage.outputTokens;
}

export function usageSince(earlier: Usage, now: Usage): Usage {
  return {
    inputTokens: now.inputTokens - earlier.inputTokens,
    outputTokens: now.outputTokens - earlier.outputTokens,
    ...cached((now.cachedTokens ?? 0) - (earlier.cachedTokens ?? 0)),
    estimated: now.estimated,
    cost: now.cost === null ? null : now.cost - (earlier.cost ?? 0),
  };
}

function cached(cachedTokens: number): Pick<Usage, 'cachedTokens'> {
  return cachedTokens > 0 ? { cachedTokens } : {};
}

/** What the providers that charge for writing to their cache ask, against their input rate. */
const CACHE_WRITE_FACTOR = 1.25;

/** In US dollars; `null` without a price. The tokens in `cache` are among those of `input`. */
export function costOf(
  price: Price | undefined,
  input: number,
  output: number,
  cache = { cached: 0, cacheWritten: 0 },
): number | null {
  const rates = ratesFor(price, input);
  if (!rates) return null;
  const fresh = Math.max(0, input - cache.cached - cache.cacheWritten) * rates.input;
  const read = cache.cached * (rates.cached ?? rates.input);
  const written = cache.cacheWritten * (rates.cacheWrite ?? rates.input * CACHE_WRITE_FACTOR);
  return (fresh + read + written + output * rates.output) / 1e6;
}

export function ratesFor(price: Price | undefined, inputTokens: number): Price | undefined {
  return price?.long && inputTokens > price.long.above
    ? ratesFor(price.long.price, inputTokens)
    : price;
}

/** US dollars for a million tokens. */
export interface Price {
  readonly input: number;
  readonly output: number;
  /** For input that is read from the cache, and written to it. */
  readonly cached?: number;
  readonly cacheWrite?: number;
  /** The price of a call whose prompt has more tokens than `above`. */
  readonly long?: { readonly above: number; readonly price: Price };
}
