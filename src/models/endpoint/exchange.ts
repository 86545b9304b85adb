import { estimateTokens } from '../../base/text/text';
import { ToolsRefused, type Message, type Prompt } from '../chat';
import type { CompleteOptions } from '../model';
import { cacheKeyOf } from './caching';
import { adapt, outputTokensFor, type Dialect } from './dialect';
import type { Line } from './endpoint';
import { eventsOf } from './events';
import { Failure } from './failure';
import { PROTOCOLS, type ProtocolName } from './protocols/all';
import type { ModelRequest, Reply } from './protocols/protocol';
import type { Refusal } from './quirks';

export interface Ask extends Pick<ModelRequest, 'model' | 'cacheKeyField'> {
  readonly prompt: Prompt;
  readonly call: CompleteOptions;
  /** The tokens left in the window after the prompt. */
  readonly room: number;
  /** The most output tokens that the budget allows. */
  readonly cap: number;
  readonly onBegin: () => void;
}

export interface Answer {
  readonly reply: Reply;
  readonly protocol: ProtocolName;
  readonly outputTokens: number;
}

/** Rephrases the request for as long as the endpoint names a part of it that it will not take. */
export async function exchange(line: Line, ask: Ask, dialect: Dialect): Promise<Answer> {
  const { prompt, call } = ask;
  const hasTools = Boolean(prompt.tools?.length);
  const onText = (soFar: string): void => {
    ask.onBegin();
    call.onOutputTokens?.(estimateTokens(soFar));
  };

  call.onOutputTokens?.(0);
  for (;;) {
    if (hasTools && dialect.noTools) throw new ToolsRefused(dialect.noTools);
    const { protocol } = dialect;
    const adapter = PROTOCOLS[protocol];
    const parts = new Set<Refusal>();
    const request = requestOf(ask, dialect, parts);
    const { outputTokens } = request;
    try {
      const reply = await adapter.read(
        eventsOf(line, adapter.route, adapter.write(request)),
        onText,
      );
      return { reply, protocol, outputTokens };
    } catch (error) {
      const sent = { protocol, parts, hasTools, outputTokens };
      if (!(error instanceof Failure) || !adapt(dialect, sent, error)) throw error;
    }
  }
}

/** Adds to `parts` each optional part that goes into the request. */
function requestOf(ask: Ask, dialect: Dialect, parts: Set<Refusal>): ModelRequest {
  const { model, prompt, call, cacheKeyField } = ask;
  const outputTokens = Math.min(outputTokensFor(prompt.maxTokens, ask.room, dialect), ask.cap);
  if (outputTokens > prompt.maxTokens) parts.add('reasoning_room');
  return {
    model,
    messages: prompt.messages.flatMap((message) => sendable(message, dialect.protocol)),
    tools: prompt.tools?.length ? prompt.tools : undefined,
    start: prompt.start,
    draft: prompt.draft,
    // A stop string would end the reply in the middle of its thinking.
    stop: prompt.stop?.length && !dialect.reasons ? prompt.stop : undefined,
    temperature: call.temperature,
    seed: call.seed,
    outputTokens,
    cacheKey: cacheKeyOf(prompt),
    cacheKeyField,
    optional(part, value) {
      if (value === undefined || dialect.refused.has(part)) return undefined;
      parts.add(part);
      return value;
    },
  };
}

/** Providers refuse an empty turn, and one in another protocol's form. */
function sendable(message: Message, protocol: ProtocolName): Message[] {
  if (message.role !== 'assistant' || message.raw?.protocol === protocol) return [message];
  const isEmpty = !message.content.trim() && !message.toolCalls?.length;
  return isEmpty ? [] : [{ ...message, raw: undefined }];
}
