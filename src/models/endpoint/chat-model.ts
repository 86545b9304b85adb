import { unlessAborted } from '../../base/abort';
import { Fault } from '../../base/fault';
import { count, estimateTokens } from '../../base/text/text';
import type { Completion, ModelProfile, Prompt } from '../chat';
import { windowFault } from '../faults';
import type { CompleteOptions, Model } from '../model';
import { messageText, promptText, promptTokens } from '../prompt-text';
import type { Queue } from '../queue';
import { withoutReasoning } from '../reasoning';
import { upToFirst } from '../stop';
import { addUsage, costOf, NO_USAGE, totalTokens, type Price, type Usage } from '../usage';
import { cacheKeyOf, createCacheGate } from './caching';
import { outputTokensFor, type Dialect } from './dialect';
import { exchange, type Answer, type Ask } from './exchange';
import { Failure } from './failure';
import { PROTOCOLS } from './protocols/all';
import type { Reply } from './protocols/protocol';
import { fewestTokens, wasTruncated } from './truncation';

export interface ChatModelOptions extends Pick<Ask, 'cacheKeyField'> {
  readonly name: string;
  readonly profile: ModelProfile;
  readonly price?: Price;
  /** The window by the server's own word, as opposed to a setting or a default. */
  readonly servedWindow?: number;
  /** What is known before the first request. */
  readonly known: Pick<Dialect, 'protocol' | 'isSettled' | 'reasons'>;
  readonly queue: Queue;
  readonly explain: (failure: Failure) => Fault;
}

export function createChatModel(options: ChatModelOptions): Model {
  const { name, profile, price, servedWindow, cacheKeyField, queue, explain } = options;
  const dialect: Dialect = { ...options.known, refused: new Set(), outputLimit: Infinity };
  const placeFor = createCacheGate();

  async function send(ask: Omit<Ask, 'onBegin'>): Promise<Answer> {
    const { signal, onRetry } = ask.call;
    const key = PROTOCOLS[dialect.protocol].marksCache(name) && cacheKeyOf(ask.prompt);
    const place = key ? placeFor(key) : undefined;
    const release = (): void => place?.release();
    try {
      if (place) await unlessAborted(place.ready, signal);
      return await queue((line) => exchange(line, { ...ask, onBegin: release }, dialect), {
        signal,
        onRetry(retry) {
          release();
          onRetry?.(retry);
        },
      });
    } finally {
      release();
    }
  }

  async function complete(prompt: Prompt, call: CompleteOptions): Promise<Completion> {
    const { start = '', stop = [] } = prompt;
    // Servers render tool definitions in their own way, or not at all.
    const sent = promptText({ ...prompt, tools: [] });
    if (servedWindow && fewestTokens(sent) >= servedWindow)
      throw doesNotFit(name, sent, servedWindow);

    const inputTokens = promptTokens(prompt);
    const room = profile.window - inputTokens;
    let usage = NO_USAGE;
    const capLeft = (): number => (call.outputCap ?? Infinity) - totalTokens(usage);
    for (;;) {
      const ask = { model: name, prompt, call, room, cap: capLeft(), cacheKeyField };
      const { reply, protocol, outputTokens } = await send(ask);
      if (wasTruncated(sent, { reported: reply.usage.input, window: servedWindow }))
        throw truncated(name, sent, reply.usage.input);
      usage = addUsage(usage, usageOf(reply, { inputTokens, price }));

      const answer = start ? reply.content : withoutReasoning(reply.content);
      dialect.reasons ||=
        answer !== reply.content || reply.reasoning !== '' || reply.usage.reasoning > 0;
      const neededMore =
        reply.cutOff && outputTokensFor(prompt.maxTokens, room, dialect) > outputTokens;
      // A model that spent its limit on thinking gets another go, now that we know it thinks.
      if (neededMore && capLeft() > outputTokens) continue;

      const kept = upToFirst(stop, answer);
      const cutOff = reply.cutOff && kept === answer;
      const { alternatives, toolCalls, turn } = reply;
      const isWhole = !reply.cutOff && kept === answer;
      const isEmpty = !answer.trim() && toolCalls.length === 0;
      const shown = estimateTokens(messageText({ role: 'assistant', content: answer, toolCalls }));
      const hiddenTokens = Math.max(0, reply.usage.output - shown);
      return {
        text: start + kept,
        cutOff,
        usage,
        ...(cutOff && neededMore && { hitCap: true }),
        ...(isWhole && toolCalls.length > 0 && { toolCalls }),
        ...(isWhole && !isEmpty && !start && { raw: { protocol, turn, hiddenTokens } }),
        ...(alternatives && { alternatives }),
      };
    }
  }

  return {
    name,
    profile,
    price,
    complete: (prompt, call) =>
      complete(prompt, call).catch((error: unknown) => {
        throw error instanceof Failure ? explain(error) : error;
      }),
  };
}

function usageOf(reply: Reply, estimate: { inputTokens: number; price?: Price }): Usage {
  const { input, output, cached, cost } = reply.usage;
  const written = reply.reasoning + messageText({ ...reply, role: 'assistant' });
  const inputTokens = input || estimate.inputTokens;
  const outputTokens = output || estimateTokens(written);
  return {
    inputTokens,
    outputTokens,
    ...(cached > 0 && { cachedTokens: cached }),
    estimated: !input || (!output && written !== ''),
    cost: cost ?? costOf(estimate.price, inputTokens, outputTokens, reply.usage),
  };
}

function doesNotFit(model: string, sent: string, window: number): Fault {
  return windowFault(
    `The prompt of about ${count(estimateTokens(sent), 'token')} is too long for ${model}, whose window is ${count(window, 'token')}.`,
  );
}

function truncated(model: string, sent: string, reported: number): Fault {
  return windowFault(
    `The server cut the prompt to fit its window: ${model} read only ${count(reported, 'token')} of about ${count(estimateTokens(sent), 'token')}.`,
  );
}
