/** How a group's requests share the provider's cache of their prompt. */
import { createHash } from 'node:crypto';
import type { Message, Prompt } from '../chat';

/** The shortest time for which a provider keeps an entry that is not read. */
const LIFETIME_MS = 5 * 60_000;

function endsSharedPrefix(message: Message): boolean {
  return 'endsSharedPrefix' in message && message.endsSharedPrefix === true;
}

/** Names the shared prefix, if the prompt has one. */
export function cacheKeyOf({ messages, tools }: Prompt): string | undefined {
  const shared = messages.slice(0, messages.findIndex(endsSharedPrefix) + 1);
  if (shared.length === 0) return undefined;
  return createHash('sha256')
    .update(JSON.stringify([tools, shared]))
    .digest('hex')
    .slice(0, 32);
}

/**
 * The messages after which to cache: the shared prefix, the conversation's end, and the end of the
 * request before, since a provider looks back only 20 blocks for it. A prompt with no shared prefix
 * is sent once, and caching it would only cost more.
 */
export function breakpointsIn(messages: readonly Message[]): Message[] {
  const shared = messages.find(endsSharedPrefix);
  if (!shared) return [];
  const lastTurn = messages.findLastIndex(({ role }) => role === 'assistant');
  return [shared, messages[lastTurn - 1], messages.at(-1)].filter(
    (message) => message !== undefined,
  );
}

export interface Place {
  /** Settles when this request may go. */
  readonly ready: Promise<void>;
  /** Lets the others go. Call it when the reply begins, and when the request fails. */
  readonly release: () => void;
}

/** An entry can be read only once the reply that wrote it has begun, so one request goes ahead. */
export function createCacheGate(): (key: string) => Place {
  const entries = new Map<string, { readonly written: Promise<void>; usedAt: number }>();
  return (key) => {
    for (const [old, { usedAt }] of entries) {
      if (Date.now() - usedAt > LIFETIME_MS) entries.delete(old);
    }
    const entry = entries.get(key);
    if (entry) {
      entry.usedAt = Date.now();
      return { ready: entry.written, release: () => undefined };
    }
    let release = (): void => undefined;
    const written = new Promise<void>((resolve) => (release = resolve));
    entries.set(key, { written, usedAt: Date.now() });
    return { ready: Promise.resolve(), release };
  };
}
