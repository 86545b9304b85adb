/** Which endpoint a key belongs to. The server and the extension both hand keys out by this. */
import type { ModelSettings } from '../core/settings';

/** Where the engine sends requests when no endpoint is named. */
export const DEFAULT_ENDPOINT = 'https://api.openai.com/v1';

/** A key belongs to its endpoint's origin. `undefined` for a base URL that is no address. */
export function originOf(baseUrl: string): string | undefined {
  const isAddress = /^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl);
  return isAddress ? new URL(baseUrl).origin : undefined;
}

/** The environment's key belongs to the environment's endpoint, and goes to no other. */
export function environmentKey(baseUrl: string, environment: ModelSettings): string | undefined {
  const own = originOf(environment.baseUrl ?? DEFAULT_ENDPOINT);
  return own && own === originOf(baseUrl) ? environment.apiKey : undefined;
}
