/** Not every model is sent a prompt's stop strings, or heeds them, so they are applied here too. */
export function upToFirst(stops: readonly string[], text: string): string {
  const places = stops.map((stop) => text.indexOf(stop)).filter((place) => place >= 0);
  return text.slice(0, Math.min(text.length, ...places));
}
