import type { TableEntry } from '../price-table';
import type { Price } from '../usage';
import type { Address } from './address';
import { isLoopback } from './network';

/** Models that only their makers serve, so that any other endpoint is a gateway to them. */
const CLOSED_MODEL = /^(gpt-\d|o\d|claude-|gemini-)/;

/** What the price table says of a model. A name such as `deepseek-r1` means nothing on its own. */
export async function tableEntry(
  model: string,
  { baseUrl }: Address,
): Promise<TableEntry | undefined> {
  const isClosed = CLOSED_MODEL.test(model);
  if (!isClosed && isLoopback(new URL(baseUrl))) return undefined;
  const { lookUp } = await import('../price-table');
  return lookUp(model, baseUrl) ?? (isClosed ? lookUp(model) : undefined);
}

/** For a model whose endpoint is not known. */
export async function listedPrice(model: string): Promise<Price | undefined> {
  if (!CLOSED_MODEL.test(model)) return undefined;
  const { lookUp } = await import('../price-table');
  return lookUp(model)?.price;
}

/** The user's price wins. Unless it says otherwise, its cached tokens get the listed discount. */
export function priceFor(stated: Price | undefined, listed: Price | undefined): Price | undefined {
  if (!stated || !listed?.input || listed.cached === undefined) return stated ?? listed;
  return { cached: (stated.input * listed.cached) / listed.input, ...stated };
}
