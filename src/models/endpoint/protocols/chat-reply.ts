import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { parseIfJson } from '../../../base/json';
import { Failure, failureInBody } from '../failure';
import {
  brokenOff,
  CacheCounts,
  Cost,
  Count,
  filtered,
  ReasoningCount,
  Text,
  type Reply,
  type ReportedUsage,
} from './protocol';

/** Mistral's reasoning models send a list of parts. */
const Parts = z
  .array(z.object({ text: Text }))
  .transform((parts) => parts.map(({ text }) => text).join(''));

const Arguments = z.union([
  z.string(),
  z.looseObject({}).transform((value) => JSON.stringify(value)),
]);

const CallPiece = z.object({
  index: z.number().nullish(),
  id: Text,
  function: z.object({ name: Text, arguments: Arguments.catch('') }).nullish(),
  /** Gemini's signature. */
  extra_content: z.unknown().optional(),
});

/** OpenRouter's form of any provider's reasoning. */
const Detail = z.record(z.string(), z.unknown());

const Said = z.object({
  content: z.union([Parts, Text]).catch(''),
  tool_calls: z.array(CallPiece).nullish(),
  reasoning: Text,
  reasoning_content: z.string().optional().catch(undefined),
  reasoning_details: z.array(Detail).catch([]),
  extra_content: z.unknown().optional(),
});

const ChatUsage = z.object({
  prompt_tokens: Count,
  completion_tokens: Count,
  total_tokens: Count,
  prompt_tokens_details: CacheCounts,
  completion_tokens_details: ReasoningCount,
  /** DeepSeek */
  prompt_cache_hit_tokens: Count,
  /** OpenRouter. With the user's own key for the provider, `cost` is only its fee. */
  cost: Cost,
  is_byok: z.boolean().catch(false),
  cost_details: z.object({ upstream_inference_cost: Count }).nullish(),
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
  usage: ChatUsage.nullish(),
  /** Only the built-in model sends these. */
  alternatives: z
    .array(z.object({ at: Count, written: Text, instead: Text, chance: Count }))
    .optional(),
  error: z.unknown().optional(),
});

/** Finish reasons by which OpenRouter and DeepSeek say that they broke off. */
const BROKEN_OFF = ['error', 'insufficient_system_resource'];

interface Call {
  index?: number | null;
  id: string;
  name: string;
  arguments: string;
  extra?: unknown;
}

/** What the pieces of a reply add up to. */
interface Turn {
  content: string;
  readonly calls: Call[];
  reasoning: string;
  reasoningContent?: string;
  readonly details: z.infer<typeof Detail>[];
  extra?: unknown;
}

export async function readChat(
  events: AsyncIterable<unknown>,
  onText: (soFar: string) => void,
): Promise<Reply> {
  const turn: Turn = { content: '', calls: [], reasoning: '', details: [] };
  const reasoning = (): string => turn.reasoningContent || turn.reasoning;
  let finish: string | undefined;
  let usage = ChatUsage.parse({});
  let alternatives: Reply['alternatives'];

  for await (const event of events) {
    const chunk = Chunk.safeParse(event).data;
    if (!chunk) throw new Failure('dropped', 'the reply is not a chat completion');
    const choice = chunk.choices?.[0];
    const error = chunk.error ?? choice?.error;
    if (error) throw failureInBody({ error });

    finish = choice?.finish_reason || finish;
    usage = chunk.usage ?? usage;
    alternatives ??= chunk.alternatives;
    const said = choice?.delta ?? choice?.message;
    if (!said) continue;
    add(turn, said);
    onText(reasoning() + turn.content + turn.calls.map((call) => call.arguments).join(''));
  }
  if (!finish || BROKEN_OFF.includes(finish)) throw brokenOff();
  if (finish === 'content_filter') throw filtered();

  for (const call of turn.calls) {
    call.id ||= `call_${randomBytes(8).toString('hex')}`;
    call.arguments ||= '{}';
  }
  return {
    content: turn.content,
    toolCalls: turn.calls.map(({ id, name, arguments: written }) => ({
      id,
      name,
      arguments: written,
    })),
    turn: toReplay(turn),
    reasoning: reasoning(),
    cutOff: finish === 'length' || finish === 'max_tokens',
    alternatives,
    usage: usageOf(usage),
  };
}

function add(turn: Turn, said: z.infer<typeof Said>): void {
  turn.content += said.content;
  turn.reasoning += said.reasoning;
  turn.extra ??= said.extra_content;
  if (said.reasoning_content !== undefined) {
    turn.reasoningContent = (turn.reasoningContent ?? '') + said.reasoning_content;
  }
  for (const piece of said.tool_calls ?? []) addToCalls(turn.calls, piece);
  for (const piece of said.reasoning_details) addToDetails(turn.details, piece);
}

/** Gemini gives all its calls one index or none, so a name with another id begins a call too. */
function addToCalls(calls: Call[], piece: z.infer<typeof CallPiece>): void {
  const { index, id } = piece;
  const { name = '', arguments: written = '' } = piece.function ?? {};
  const call = calls.findLast((one) => one.index === index);
  const isWhole = (one: Call): boolean => parseIfJson(one.arguments) !== undefined;
  const follows = (one: Call): boolean => (id ? id !== one.id : written !== '' && isWhole(one));
  if (!call || (name && follows(call))) {
    calls.push({ index, id, name, arguments: written, extra: piece.extra_content });
    return;
  }
  call.id ||= id;
  call.name ||= name;
  call.arguments += written;
  call.extra ??= piece.extra_content;
}

/** A text comes in pieces, and its signature with the last. An encrypted block comes whole. */
function addToDetails(details: Turn['details'], piece: z.infer<typeof Detail>): void {
  const last = details.at(-1);
  if (
    !last ||
    last.type !== piece.type ||
    last.index !== piece.index ||
    last.signature ||
    piece.data
  ) {
    details.push(piece);
    return;
  }
  for (const [field, value] of Object.entries(piece)) {
    if (field === 'text' || field === 'summary')
      last[field] = Text.parse(last[field]) + Text.parse(value);
    else last[field] ||= value;
  }
}

function toReplay({ content, calls, reasoning, reasoningContent, details, extra }: Turn): object {
  const written = calls.map((call) => ({
    id: call.id,
    type: 'function',
    // Servers parse the arguments of earlier calls, and refuse the request if they cannot.
    function: { name: call.name, arguments: parseIfJson(call.arguments) ? call.arguments : '{}' },
    extra_content: call.extra,
  }));
  return {
    content,
    tool_calls: written.length > 0 ? written : undefined,
    reasoning_content: reasoningContent,
    ...(details.length > 0
      ? { reasoning_details: details }
      : { reasoning: reasoning || undefined }),
    extra_content: extra,
  };
}

function usageOf(usage: z.infer<typeof ChatUsage>): ReportedUsage {
  const { prompt_tokens: input, prompt_tokens_details: cache, cost } = usage;
  const upstream = (usage.is_byok && usage.cost_details?.upstream_inference_cost) || 0;
  return {
    input,
    cached: cache?.cached_tokens || usage.prompt_cache_hit_tokens,
    cacheWritten: cache?.cache_write_tokens ?? 0,
    // Gemini bills its thinking, and shows it only in the total.
    output: Math.max(usage.completion_tokens, input && usage.total_tokens - input),
    reasoning: usage.completion_tokens_details?.reasoning_tokens ?? 0,
    cost: cost === undefined ? undefined : cost + upstream,
  };
}
