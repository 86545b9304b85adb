import { Fault } from '../../base/fault';
import { count, estimateTokens } from '../../base/text/text';
import { ToolsRefused, type Completion, type ModelProfile, type Prompt } from '../chat';
import { windowFault } from '../faults';
import type { CompleteOptions, Model } from '../model';
import { messageText, promptText } from '../prompt-text';
import type { Queue } from '../queue';
import { withoutReasoning } from '../reasoning';
import { upToFirst } from '../stop';
import { addUsage, costOf, NO_USAGE, type Price, type Usage } from '../usage';
import { adapt, outputTokensFor, requestBody, type Ask, type Dialect } from './dialect';
import type { Line } from './endpoint';
import { Failure } from './failure';
import { REASONING_MODEL } from './quirks';
import { requestReply, type Reply } from './reply';
import { fewestTokens, wasTruncated } from './truncation';

export interface ChatModelOptions {
  readonly name: string;
  readonly profile: ModelProfile;
  readonly price?: Price;
  /** The window by the server's own word, as opposed to a setting or a default. */
  readonly servedWindow?: number;
  readonly queue: Queue;
  readonly explain: (failure: Failure) => Fault;
}

export function createChatModel(options: ChatModelOptions): Model {
  const { name, profile, price, servedWindow, queue, explain } = options;
  const dialect: Dialect = {
    refused: new Set(),
    reasons: !profile.startsReplies && REASONING_MODEL.test(name),
    outputLimit: Infinity,
  };

  let toolsRefused: ToolsRefused | undefined;

  /** Rephrases the request for as long as the endpoint names a part of it that it will not take. */
  async function negotiate(
    line: Line,
    ask: Ask,
    { onOutputTokens }: CompleteOptions,
  ): Promise<{ reply: Reply; allowed: number }> {
    if (toolsRefused && ask.prompt.tools?.length) throw toolsRefused;
    onOutputTokens?.(0);
    for (;;) {
      const body = requestBody(ask, dialect);
      const allowed = outputTokensFor(ask, dialect);
      try {
        const reply = await requestReply(line, body, (text) =>
          onOutputTokens?.(estimateTokens(text)),
        );
        return { reply, allowed };
      } catch (error) {
        if (error instanceof Failure && error.kind === 'no-tools' && body.tools) {
          throw (toolsRefused = new ToolsRefused(error.message));
        }
        const isRefusal = error instanceof Failure && error.kind === 'refused';
        if (!isRefusal || !adapt(dialect, body, error.message)) throw error;
      }
    }
  }

  async function complete(prompt: Prompt, call: CompleteOptions): Promise<Completion> {
    const { start = '', stop = [] } = prompt;
    const sent = promptText(prompt);
    if (servedWindow && fewestTokens(sent) >= servedWindow)
      throw doesNotFit(name, sent, servedWindow);

    const room = profile.window - estimateTokens(sent);
    const ask = { model: name, prompt, temperature: call.temperature, seed: call.seed, room };
    let usage = NO_USAGE;
    for (;;) {
      const { reply, allowed } = await queue((line) => negotiate(line, ask, call), call);
      const reported = reply.usage?.prompt_tokens ?? 0;
      // Servers render tool definitions in their own way, or not at all.
      if (wasTruncated(promptText({ ...prompt, tools: [] }), { reported, window: servedWindow }))
        throw truncated(name, sent, reported);
      usage = addUsage(usage, usageOf(reply, { sent, price }));

      const answer = start ? reply.content : withoutReasoning(reply.content);
      const cutOff = reply.finish === 'length' || reply.finish === 'max_tokens';
      dialect.reasons ||= answer !== reply.content || reasonedApart(reply);
      // A model that spent its limit on thinking gets another go, now that we know it thinks.
      if (cutOff && outputTokensFor(ask, dialect) > allowed) continue;

      const kept = upToFirst(stop, answer);
      const { alternatives, toolCalls } = reply;
      return {
        text: start + kept,
        cutOff: cutOff && kept === answer,
        usage,
        ...(!cutOff && toolCalls.length > 0 && { toolCalls }),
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

function reasonedApart({ reasoning, usage }: Reply): boolean {
  return reasoning !== '' || (usage?.completion_tokens_details?.reasoning_tokens ?? 0) > 0;
}

function usageOf(reply: Reply, { sent, price }: { sent: string; price?: Price }): Usage {
  const {
    prompt_tokens: input = 0,
    completion_tokens: output = 0,
    total_tokens: total = 0,
  } = reply.usage ?? {};
  const written = reply.reasoning + messageText({ ...reply, role: 'assistant' });
  const inputTokens = input || estimateTokens(sent);
  // Gemini bills its thinking, and shows it only in the total.
  const outputTokens = Math.max(output, input && total - input) || estimateTokens(written);
  return {
    inputTokens,
    outputTokens,
    estimated: !input || (!output && written !== ''),
    cost: costOf(price, inputTokens, outputTokens),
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
