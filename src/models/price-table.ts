/** List prices and windows. The table is large, so this is a bundle of its own, loaded on demand. */
import { calcPrice, type ModelPrice, type PriceOptions } from '@pydantic/genai-prices';
import type { Price } from './usage';

export interface TableEntry {
  readonly price?: Price;
  readonly window?: number;
}

/** Without a base URL, the model is looked up at the provider that its name suggests. */
export function lookUp(model: string, baseUrl?: string): TableEntry | undefined {
  const options: PriceOptions = { providerApiUrl: baseUrl };
  const found = calcPrice({}, model, options);
  if (!found) return undefined;
  return { price: priceFrom(found.model_price, 0), window: found.model.context_window };
}

/** The rates for a prompt of more than `tokens`, and through `long` those of each later tier. */
function priceFrom(listed: ModelPrice, tokens: number): Price | undefined {
  const rate = (name: string): number | undefined => {
    const rates = listed[`${name}_mtok`];
    if (typeof rates !== 'object') return rates;
    return rates.tiers.findLast(({ start }) => start <= tokens)?.price ?? rates.base;
  };
  const [input, output] = [rate('input'), rate('output')];
  if (input === undefined || output === undefined) return undefined;

  const tiers = typeof listed.input_mtok === 'object' ? listed.input_mtok.tiers : [];
  const above = tiers.find(({ start }) => start > tokens)?.start;
  const price = above && priceFrom(listed, above);
  const long = price ? { above, price } : undefined;
  return { input, output, cached: rate('cache_read'), cacheWrite: rate('cache_write'), long };
}
