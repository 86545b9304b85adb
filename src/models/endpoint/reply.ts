import { Stream } from 'openai/streaming';
import * as z from 'zod';
import { parseIfJson } from '../../base/json';
import type { Alternative, ToolCall } from '../chat';
import type { Line } from './endpoint';
import { Failure, failureInBody } from './failure';

/** A whole reply, as the endpoint sent it. */
export interface Reply {
  readonly content: string;
  /** Reasoning that came in a field of its own. */
  readonly reasoning: string;
  readonly toolCalls: readonly ToolCall[];
  readonly finish: string;
  readonly alternatives?: readonly Alternative[];
  readonly usage?: z.infer<typeof ReportedUsage>;
}

const Text = z.string().catch('');

/** Mistral's reasoning models send a list of parts. */
const Parts = z
  .array(z.object({ text: Text }))
  .transform((parts) => parts.map(({ text }) => text).join(''));

const Said = z.object({
  content: z.union([Parts, Text]).catch(''),
  reasoning_content: Text,
  reasoning: Text,
  tool_calls: z
    .array(
      z.object({
        index: z.number().nullish(),
        id: Text,
        function: z.object({ name: Text, arguments: Text }).nullish(),
      }),
    )
    .nullish(),
});

const Count = z.number().nonnegative().catch(0);

const ReportedUsage = z.object({
  prompt_tokens: Count,
  completion_tokens: Count,
  total_tokens: Count,
  completion_tokens_details: z.object({ reasoning_tokens: Count }).nullish(),
});

const Choice = z.object({
  delta: Said.nullish(),
  message: Said.nullish(),
  finish_reason: z.string().nullish(),
  error: z.unknown().optional(),
});

/** A chunk of a stream, or a whole completion. Any field may be missing. */
const Chunk = z.object({
  choices: z.array(Choice).nullish(),
  usage: ReportedUsage.nullish(),
  /** Only the built-in model sends these. */
  alternatives: z
    .array(z.object({ at: Count, written: Text, instead: Text, chance: Count }))
    .optional(),
  error: z.unknown().optional(),
});

/** Finish reasons by which OpenRouter and DeepSeek say that they broke off. */
const BROKEN_OFF = ['error', 'insufficient_system_resource'];

/** Sends a chat request and reads its reply to the end. Anything less is a `Failure`. */
export async function requestReply(
  line: Line,
  body: object,
  onText: (soFar: string) => void,
): Promise<Reply> {
  const response = await line.client
    .post('/chat/completions', { body, signal: line.signal })
    .asResponse();
  let content = '';
  let reasoning = '';
  const toolCalls: { id: string; name: string; arguments: string }[] = [];
  let finish: string | undefined;
  let usage: Reply['usage'];
  let alternatives: Reply['alternatives'];

  for await (const data of chunksOf(response, line)) {
    const chunk = Chunk.safeParse(data).data;
    if (!chunk) throw new Failure('dropped', 'the reply is not a chat completion');
    const choice = chunk.choices?.[0];
    const error = chunk.error ?? choice?.error;
    if (error) throw failureInBody({ error });

    line.heard();
    const said = choice?.delta ?? choice?.message;
    content += said?.content ?? '';
    reasoning += said?.reasoning_content || said?.reasoning || '';
    for (const piece of said?.tool_calls ?? []) {
      const call = (toolCalls[piece.index ?? toolCalls.length] ??= {
        id: '',
        name: '',
        arguments: '',
      });
      call.id ||= piece.id;
      call.name ||= piece.function?.name ?? '';
      call.arguments += piece.function?.arguments ?? '';
    }
    finish = choice?.finish_reason || finish;
    usage = chunk.usage ?? usage;
    alternatives ??= chunk.alternatives;
    if (said) onText(reasoning + content);
  }

  // The package ends a stream quietly when it is aborted or the server hangs up.
  if (!finish || BROKEN_OFF.includes(finish))
    throw new Failure('dropped', 'the reply broke off before its end');
  if (finish === 'content_filter')
    throw new Failure('refused', 'its content filter stopped the reply');
  return { content, reasoning, toolCalls: toolCalls.filter(Boolean), finish, alternatives, usage };
}

/** Servers answer in the form they like, whichever was asked for, and not all of them label it. */
async function* chunksOf(response: Response, line: Line): AsyncGenerator<unknown, void> {
  const events = (source: Response): Stream<unknown> =>
    Stream.fromSSEResponse(source, new AbortController(), line.client);

  if (response.headers.get('content-type')?.includes('event-stream')) {
    yield* events(response);
    return;
  }

  const text = await response.text();
  const whole = parseIfJson(text);
  if (whole !== undefined) yield whole;
  else if (/^data:/m.test(text)) yield* events(new Response(text));
  else if (text.trimStart().startsWith('<')) throw new Failure('no-route', 'it sent a web page');
}
