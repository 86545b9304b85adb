import type { Message, Prompt } from '../chat';
import { OUTPUT_LIMIT, REFUSALS, type Refusal } from './quirks';

/** What we have found out about the requests that one model takes. */
export interface Dialect {
  readonly refused: Set<Refusal>;
  /** It thinks before it answers, and its thinking counts against the output limit. */
  reasons: boolean;
  outputLimit: number;
}

export interface Ask {
  readonly model: string;
  readonly prompt: Prompt;
  readonly temperature: number;
  readonly seed?: number;
  /** The tokens left in the window after the prompt. */
  readonly room: number;
}

export type RequestBody = Readonly<Record<string, unknown>> & {
  readonly messages: readonly { readonly role: string }[];
};

export const REASONING_TOKENS = 16_000;

export function outputTokensFor({ prompt, room }: Ask, dialect: Dialect): number {
  const forReasoning = Math.max(0, Math.min(REASONING_TOKENS, room - prompt.maxTokens));
  return Math.min(prompt.maxTokens + (dialect.reasons ? forReasoning : 0), dialect.outputLimit);
}

export function requestBody(ask: Ask, dialect: Dialect): RequestBody {
  const { model, prompt, temperature, seed } = ask;
  const { refused } = dialect;
  const messages = joined(
    refused.has('system') ? prompt.messages.map(asUser) : prompt.messages,
  ).map(written);
  const optional = {
    temperature,
    seed,
    draft: prompt.draft,
    tools: prompt.tools?.length
      ? prompt.tools.map((tool) => ({ type: 'function', function: tool }))
      : undefined,
    // A stop string would end the reply in the middle of its thinking.
    stop: prompt.stop?.length && !dialect.reasons ? prompt.stop : undefined,
    stream: true,
    stream_options: refused.has('stream') ? undefined : { include_usage: true },
  };

  return {
    model,
    messages: prompt.start ? [...messages, { role: 'assistant', content: prompt.start }] : messages,
    [refused.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens']: outputTokensFor(
      ask,
      dialect,
    ),
    ...Object.fromEntries(
      Object.entries(optional).filter(([name]) => !refused.has(name as Refusal)),
    ),
  };
}

/** Learns from the refusal of a request, and tells whether the next one will differ. */
export function adapt(dialect: Dialect, sent: RequestBody, message: string): boolean {
  const limits = OUTPUT_LIMIT.map(({ pattern }) => Number(pattern.exec(message)?.[1]));
  const limit = limits.find((tokens) => tokens > 0);
  if (limit) {
    dialect.outputLimit = Math.min(limit, dialect.outputLimit);
    return limit < Number(sent.max_tokens ?? sent.max_completion_tokens);
  }

  const wasSent = (part: Refusal): boolean =>
    part === 'system' ? sent.messages.some(({ role }) => role === part) : sent[part] !== undefined;
  const parts = Object.keys(REFUSALS) as Refusal[];
  const named = parts.find((part) => wasSent(part) && REFUSALS[part].pattern.test(message));
  if (!named) return false;

  dialect.refused.add(named);
  // Only reasoning models insist on the newer name, and an Azure deployment's name may not tell.
  if (named === 'max_tokens') dialect.reasons = true;
  return true;
}

function asUser(message: Message): Message {
  return message.role === 'system' ? { ...message, role: 'user' } : message;
}

/** Many chat templates demand that roles alternate. */
function joined(messages: readonly Message[]): Message[] {
  const all: Message[] = [];
  for (const message of messages) {
    const last = all.at(-1);
    if (last?.role !== 'user' || message.role !== 'user') all.push(message);
    else all.splice(-1, 1, { role: 'user', content: `${last.content}\n\n${message.content}` });
  }
  return all;
}

function written(message: Message): { readonly role: string; readonly [key: string]: unknown } {
  const { role, content } = message;
  if (message.role === 'tool') return { role, content, tool_call_id: message.callId };
  if (message.role !== 'assistant' || !message.toolCalls?.length) return { role, content };
  const calls = message.toolCalls.map(({ id, ...call }) => ({
    id,
    type: 'function',
    function: call,
  }));
  return { role, content, tool_calls: calls };
}
