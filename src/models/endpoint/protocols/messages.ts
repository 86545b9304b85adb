/**
 * Anthropic's Messages. Its SDK gives the types and joins the stream. The SDK's client is not used,
 * since it takes keys, headers and a base URL from the environment.
 */
import type * as Anthropic from '@anthropic-ai/sdk/resources/messages';
import * as z from 'zod';
import type { Message } from '../../chat';
import { argumentsOf } from '../../tool-calls';
import { breakpointsIn } from '../caching';
import { failureInBody } from '../failure';
import {
  brokenOff,
  Count,
  filtered,
  Text,
  type ModelRequest,
  type Protocol,
  type Reply,
} from './protocol';

export const messages: Protocol = {
  route: '/messages',
  keyHeader: 'x-api-key',
  headers: { 'anthropic-version': '2023-06-01' },
  marksCache: () => true,
  write,
  read,
};

type Block = Anthropic.ContentBlockParam;

function write(request: ModelRequest): object {
  const { model, tools, optional } = request;
  const breakpoints = breakpointsIn(request.messages);
  const system: Block[] = [];
  const turns: { role: 'user' | 'assistant'; content: Block[] }[] = [];
  for (const message of request.messages) {
    const mark =
      breakpoints.includes(message) && optional('cache_mark', { type: 'ephemeral' } as const);
    const blocks = blocksOf(message).map((block) =>
      mark ? { ...block, cache_control: mark } : block,
    );
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const last = turns.at(-1);
    if (message.role === 'system') system.push(...blocks);
    else if (last?.role === role) last.content.push(...blocks);
    else turns.push({ role, content: blocks });
  }
  return {
    model,
    system: system.length > 0 ? system : undefined,
    messages: turns,
    tools: tools?.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
    max_tokens: request.outputTokens,
    temperature: optional('temperature', request.temperature),
    stream: true,
  };
}

function blocksOf(message: Message): Block[] {
  const { content } = message;
  if (message.role === 'tool') {
    return [
      { type: 'tool_result', tool_use_id: message.callId, content, is_error: message.failed },
    ];
  }
  const text: Block[] = content.trim() ? [{ type: 'text', text: content }] : [];
  if (message.role !== 'assistant') return text;
  if (message.raw) return message.raw.turn as Block[];
  const calls = (message.toolCalls ?? []).map((call): Block => ({
    type: 'tool_use',
    id: call.id,
    name: call.name,
    input: argumentsOf(call),
  }));
  return [...text, ...calls];
}

const Event = z.object({
  type: Text,
  delta: z.object({ text: Text, thinking: Text, partial_json: Text }).nullish(),
});

async function read(
  events: AsyncIterable<unknown>,
  onText: (soFar: string) => void,
): Promise<Reply> {
  const lines: string[] = [];
  let written = '';
  let hasEnded = false;
  for await (const data of events) {
    const { type, delta } = Event.safeParse(data).data ?? {};
    if (type === 'error') throw failureInBody(data);
    if (type === 'ping') continue;
    hasEnded ||= type === 'message_stop';
    lines.push(`${JSON.stringify(data)}\n`);
    if (delta) written += delta.text + delta.thinking + delta.partial_json;
    onText(written);
  }
  if (!hasEnded) throw brokenOff();

  const { MessageStream } = await import('@anthropic-ai/sdk/lib/MessageStream');
  const joined = MessageStream.fromReadableStream(new Blob(lines).stream());
  return replyOf(await joined.finalMessage().catch(() => Promise.reject(brokenOff())));
}

function replyOf({ content, stop_reason: stop, usage }: Anthropic.Message): Reply {
  if (!stop) throw brokenOff();
  if (stop === 'refusal') throw filtered();
  const cached = Count.parse(usage.cache_read_input_tokens);
  const cacheWritten = Count.parse(usage.cache_creation_input_tokens);
  return {
    content: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    toolCalls: content
      .filter((block) => block.type === 'tool_use')
      .map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) })),
    // The service sends blank texts, and refuses to take them back.
    turn: content.filter((block) => block.type !== 'text' || block.text.trim() !== ''),
    reasoning: content.map((block) => (block.type === 'thinking' ? block.thinking : '')).join(''),
    cutOff: !['end_turn', 'tool_use', 'stop_sequence'].includes(stop),
    usage: {
      input: Count.parse(usage.input_tokens) + cached + cacheWritten,
      cached,
      cacheWritten,
      output: Count.parse(usage.output_tokens),
      reasoning: 0,
    },
  };
}
