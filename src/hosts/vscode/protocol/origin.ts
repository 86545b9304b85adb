/** Which endpoint a stored key belongs to. The server and the extension both go by this. */

/** Where the engine sends requests when no endpoint is named. */
export const DEFAULT_ENDPOINT = 'https://api.openai.com/v1';

/** A key belongs to its endpoint's origin. `undefined` for a base URL that is no address. */
export function originOf(baseUrl: string): string | undefined {
  const isAddress = /^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl);
  return isAddress ? new URL(baseUrl).origin : undefined;
}
