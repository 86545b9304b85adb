import * as z from 'zod';
import type { Alternative, Message, ToolCall, ToolDefinition } from '../../chat';
import { Failure } from '../failure';
import type { Refusal } from '../quirks';

/** One way of talking to a model. It does no I/O: it writes a request, and reads a reply's events. */
export interface Protocol {
  readonly route: string;
  /** A header that must carry the key besides `Authorization`. */
  readonly keyHeader?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Whether its requests to this model mark where the provider should cache. */
  marksCache(model: string): boolean;
  write(request: ModelRequest): object;
  /** Anything less than a whole reply is a `Failure`. `onText` gets all that was written so far. */
  read(events: AsyncIterable<unknown>, onText: (soFar: string) => void): Promise<Reply>;
}

export interface ModelRequest {
  readonly model: string;
  /** An assistant's turn has `raw` only if this protocol read it. */
  readonly messages: readonly Message[];
  readonly tools?: readonly ToolDefinition[];
  readonly start?: string;
  readonly draft?: string;
  readonly stop?: readonly string[];
  readonly temperature: number;
  readonly seed?: number;
  /** Of reasoning and answer together. */
  readonly outputTokens: number;
  /** The same for all requests that share a prefix. Absent when there is none. */
  readonly cacheKey?: string;
  /** The field in which this provider takes that key over Chat Completions. */
  readonly cacheKeyField?: 'prompt_cache_key' | 'session_id';
  /** The value, unless the endpoint has refused that part of a request. */
  readonly optional: <Value>(part: Refusal, value: Value) => Value | undefined;
}

export interface Reply {
  readonly content: string;
  readonly toolCalls: readonly ToolCall[];
  /** The turn in the form in which the protocol sends it back. */
  readonly turn: unknown;
  /** Reasoning that came apart from the content. */
  readonly reasoning: string;
  readonly cutOff: boolean;
  readonly alternatives?: readonly Alternative[];
  readonly usage: ReportedUsage;
}

/** A count is 0 where the endpoint gave none. */
export interface ReportedUsage {
  /** With those that were read from the cache and written to it. */
  readonly input: number;
  readonly cached: number;
  readonly cacheWritten: number;
  /** With those of reasoning. */
  readonly output: number;
  readonly reasoning: number;
  readonly cost?: number;
}

export const Text = z.string().catch('');
export const Count = z.number().nonnegative().catch(0);
export const Cost = z.number().nonnegative().optional().catch(undefined);
export const CacheCounts = z.object({ cached_tokens: Count, cache_write_tokens: Count }).nullish();
export const ReasoningCount = z.object({ reasoning_tokens: Count }).nullish();

/** The package ends a stream quietly when it is aborted or the server hangs up. */
export function brokenOff(): Failure {
  return new Failure('dropped', 'the reply broke off before its end');
}

export function filtered(): Failure {
  return new Failure('refused', 'its content filter stopped the reply');
}
