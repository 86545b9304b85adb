import { decode, withoutMark } from './encoding';

/** Git's own test for a binary file. */
export function isBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, 8000).includes(0);
}

/** A file as a model or a person reads it: no byte order mark, and lines that end in LF. */
export function decodeText(bytes: Uint8Array): string {
  return withoutMark(decode(bytes)).replaceAll('\r\n', '\n');
}

/** Code runs at three to four characters a token; the lower figure keeps prompts inside a window. */
export const CHARACTERS_PER_TOKEN = 3.2;

export function estimateTokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

/** Shortens text to `limit` characters by cutting its middle, since both ends tend to matter. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const gap = '\n[…]\n';
  const kept = Math.max(0, limit - gap.length);
  const head = Math.ceil(kept / 2);
  return startOf(text, head) + gap + endOf(text, kept - head);
}

/** At most the first `length` characters. Unlike `slice`, it never splits an emoji. */
export function startOf(text: string, length: number): string {
  return wellFormed(text.slice(0, Math.max(0, length)));
}

/** At most the last `length` characters. */
export function endOf(text: string, length: number): string {
  return wellFormed(text.slice(Math.max(0, text.length - length)));
}

/** Drops each half of a surrogate pair that stands alone, for which providers refuse a request. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '');
}

/** "1 test", "3 tests". */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** "a, b, c and 4 more". */
export function listSome(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

export function wordCount(text: string): number {
  return text.split(/\s+/).filter(Boolean).length;
}

/** "40 s", "12 min", "2.5 h". */
export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
