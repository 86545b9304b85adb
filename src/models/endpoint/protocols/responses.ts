/** OpenAI's Responses. Nothing is stored there, so each request carries the whole conversation. */
import type { ResponseInputItem } from 'openai/resources/responses/responses';
import * as z from 'zod';
import type { Message } from '../../chat';
import { failureInBody } from '../failure';
import {
  brokenOff,
  CacheCounts,
  Cost,
  Count,
  filtered,
  ReasoningCount,
  Text,
  type ModelRequest,
  type Protocol,
  type Reply,
} from './protocol';

export const responses: Protocol = { route: '/responses', marksCache: () => true, write, read };

/** The service refuses a lower limit. */
const FEWEST_OUTPUT_TOKENS = 16;

function write(request: ModelRequest): object {
  const { model, messages, tools, optional } = request;
  return {
    model,
    input: messages.flatMap((message) => itemsOf(message, request)),
    // Left to itself, the service makes every optional argument a required one.
    tools: tools?.map((tool) => ({ type: 'function', ...tool, strict: false })),
    max_output_tokens: Math.max(request.outputTokens, FEWEST_OUTPUT_TOKENS),
    temperature: optional('temperature', request.temperature),
    prompt_cache_key: optional('cache_key', request.cacheKey),
    store: false,
    include: optional('include', ['reasoning.encrypted_content']),
    stream: optional('stream', true),
  };
}

function itemsOf(message: Message, { optional }: ModelRequest): ResponseInputItem[] {
  const { content } = message;
  if (message.role === 'tool') {
    return [{ type: 'function_call_output', call_id: message.callId, output: content }];
  }
  if (message.role !== 'assistant') {
    // The service puts a breakpoint of its own at the conversation's end.
    const mark = message.endsSharedPrefix
      ? optional('cache_mark', { mode: 'explicit' } as const)
      : undefined;
    const part = { type: 'input_text', text: content, prompt_cache_breakpoint: mark } as const;
    return [{ role: message.role, content: [part] }];
  }
  if (message.raw) return message.raw.turn as ResponseInputItem[];
  const calls = (message.toolCalls ?? []).map(({ id, ...call }): ResponseInputItem => ({
    type: 'function_call',
    call_id: id,
    ...call,
  }));
  return content ? [{ role: 'assistant', content }, ...calls] : calls;
}

const Item = z.object({
  type: Text,
  content: z.array(z.object({ text: Text, refusal: Text })).catch([]),
  call_id: Text,
  name: Text,
  arguments: Text,
});

const Whole = z.object({
  status: z.enum(['completed', 'incomplete', 'failed']),
  output: z.array(z.unknown()).catch([]),
  error: z.unknown().optional(),
  incomplete_details: z.object({ reason: Text }).nullish(),
  usage: z
    .object({
      input_tokens: Count,
      input_tokens_details: CacheCounts,
      output_tokens: Count,
      output_tokens_details: ReasoningCount,
      cost: Cost,
    })
    .nullish(),
});

const Event = z.looseObject({ type: Text, delta: Text });

async function read(
  events: AsyncIterable<unknown>,
  onText: (soFar: string) => void,
): Promise<Reply> {
  const items: unknown[] = [];
  let written = '';
  let whole: z.infer<typeof Whole> | undefined;
  for await (const data of events) {
    const event = Event.safeParse(data).data;
    if (!event) throw brokenOff();
    if (event.type === 'error' || event.error) throw failureInBody(event);
    // Only here is an item's encrypted reasoning sure to be complete.
    if (event.type === 'response.output_item.done') items.push(event.item);
    // The first events come before the model has read the prompt.
    if (event.item || event.delta) onText((written += event.delta));
    whole = Whole.safeParse(event.response ?? event).data ?? whole;
  }
  if (!whole) throw brokenOff();
  if (whole.status === 'failed') throw failureInBody({ error: whole.error });
  if (whole.incomplete_details?.reason === 'content_filter') throw filtered();
  return replyOf(items.length > 0 ? items : whole.output, whole);
}

function replyOf(turn: unknown[], { status, usage }: z.infer<typeof Whole>): Reply {
  const items = turn.flatMap((item) => Item.safeParse(item).data ?? []);
  const ofType = (type: string): typeof items => items.filter((item) => item.type === type);
  const texts = ofType('message').map(({ content }) =>
    content.map(({ text, refusal }) => text + refusal).join(''),
  );
  return {
    content: texts.join('\n\n'),
    toolCalls: ofType('function_call').map((call) => ({
      id: call.call_id,
      name: call.name,
      arguments: call.arguments,
    })),
    turn,
    reasoning: '',
    cutOff: status === 'incomplete',
    usage: {
      input: usage?.input_tokens ?? 0,
      cached: usage?.input_tokens_details?.cached_tokens ?? 0,
      cacheWritten: usage?.input_tokens_details?.cache_write_tokens ?? 0,
      output: usage?.output_tokens ?? 0,
      reasoning: usage?.output_tokens_details?.reasoning_tokens ?? 0,
      cost: usage?.cost,
    },
  };
}
