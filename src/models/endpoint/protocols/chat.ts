/** Chat Completions, which nearly every server speaks, each with an accent. */
import type { Message } from '../../chat';
import { argumentsOf } from '../../tool-calls';
import { breakpointsIn } from '../caching';
import { readChat } from './chat-reply';
import type { ModelRequest, Protocol } from './protocol';

/** Claude caches only what is marked, and gateways pass the marks on. */
const marksCache = (model: string): boolean => /claude/i.test(model);

export const chat: Protocol = { route: '/chat/completions', marksCache, write, read: readChat };

interface Written {
  readonly role: string;
  readonly content: string | readonly object[];
}

function write(request: ModelRequest): object {
  const { model, outputTokens, tools, start, cacheKeyField, optional } = request;
  const stream = optional('stream', true);
  const limitField = optional('max_tokens', 'max_tokens') ?? 'max_completion_tokens';
  const started = start ? [{ role: 'assistant', content: start }] : [];
  return {
    model,
    messages: [...writeMessages(request), ...started],
    tools: tools?.map((tool) => ({ type: 'function', function: tool })),
    [limitField]: outputTokens,
    temperature: optional('temperature', request.temperature),
    seed: optional('seed', request.seed),
    stop: optional('stop', request.stop),
    draft: request.draft,
    stream,
    stream_options: stream && optional('stream_options', { include_usage: true }),
    ...(cacheKeyField && { [cacheKeyField]: optional('cache_key', request.cacheKey) }),
  };
}

function writeMessages({ model, messages, optional }: ModelRequest): Written[] {
  const breakpoints = marksCache(model) ? breakpointsIn(messages) : [];
  const all: Written[] = [];
  for (const message of messages) {
    const role =
      message.role === 'system' ? (optional('system', 'system') ?? 'user') : message.role;
    const mark = breakpoints.includes(message) && optional('cache_mark', { type: 'ephemeral' });
    const text = message.content;
    const content = mark ? [{ type: 'text', text, cache_control: mark }] : text;

    // Many chat templates demand that roles alternate.
    const last = all.at(-1);
    const joinsLast =
      role === 'user' &&
      (last?.role === 'user' || (last?.role === 'tool' && !optional('user_after_tool', true)));
    if (last && joinsLast) {
      all.splice(-1, 1, { ...last, content: join(last.content, content) });
    } else {
      all.push({ role, content, ...fieldsOf(message) });
    }
  }
  return all;
}

function join(first: Written['content'], second: Written['content']): Written['content'] {
  if (typeof first === 'string' && typeof second === 'string') return `${first}\n\n${second}`;
  return [first, second].flatMap((text) =>
    typeof text === 'string' ? [{ type: 'text', text }] : text,
  );
}

function fieldsOf(message: Message): object {
  if (message.role === 'tool') return { tool_call_id: message.callId };
  if (message.role !== 'assistant') return {};
  if (message.raw) return message.raw.turn as object;
  const calls = message.toolCalls?.map((call) => ({
    id: call.id,
    type: 'function',
    function: { name: call.name, arguments: JSON.stringify(argumentsOf(call)) },
  }));
  return calls?.length ? { tool_calls: calls } : {};
}
