/** A key belongs to its endpoint's origin. `undefined` for a base URL that is no address. */
export function originOf(baseUrl: string): string | undefined {
  const isAddress = /^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl);
  return isAddress ? new URL(baseUrl).origin : undefined;
}
