import { estimateTokens } from '../../base/text/text';
import type { ToolCall } from '../chat';
import type { CompleteOptions } from '../model';
import { messageText } from '../prompt-text';
import { REASONING_TOKENS, withoutReasoning } from '../reasoning';
import type { EditorFailure, EditorModels, EditorRequest } from './editor-models';

export type Feedback = EditorFailure | { readonly kind: 'stalled' };

export interface Reply {
  readonly kind: 'reply';
  /** With its reasoning. */
  readonly written: string;
  readonly toolCalls: readonly ToolCall[];
  readonly cutOff: boolean;
  readonly hitCap?: boolean;
}

interface ReplyOptions extends Pick<CompleteOptions, 'signal' | 'onOutputTokens' | 'outputCap'> {
  readonly maxTokens: number;
  readonly silenceMs: number;
}

/** How Copilot ends a reply that reached the model's own limit. */
const AT_ITS_LIMIT = 'Response too long';

/** The editor's API has no timeout and no limit on a reply's length, so both are kept here. */
export async function requestReply(
  editor: EditorModels,
  request: EditorRequest,
  { signal, onOutputTokens, maxTokens, outputCap = Infinity, silenceMs }: ReplyOptions,
): Promise<Reply | Feedback> {
  const ended = new AbortController();
  let written = '';
  const toolCalls: ToolCall[] = [];
  const reply = (cutOff: boolean): Reply => ({ kind: 'reply', written, toolCalls, cutOff });
  let early: Reply | Feedback | undefined;

  function end(outcome: Reply | Feedback): void {
    early ??= outcome;
    ended.abort();
  }
  const silence = setTimeout(() => end({ kind: 'stalled' }), silenceMs);

  function onText(text: string): void {
    if (early) return;
    silence.refresh();
    written += text;
    const tokens = tokensOf(reply(false));
    onOutputTokens?.(tokens);
    if (isTooLong(written, maxTokens)) end(reply(true));
    if (tokens > outputCap) end({ ...reply(true), hitCap: true });
  }

  function onCall(call: ToolCall): void {
    toolCalls.push(call);
    onText('');
  }

  try {
    signal.throwIfAborted();
    onOutputTokens?.(0);
    const options = { signal: AbortSignal.any([signal, ended.signal]), onText, onCall };
    const failure = await editor.send(request, options);
    if (failure?.message.includes(AT_ITS_LIMIT)) return early ?? reply(true);
    return early ?? failure ?? reply(false);
  } catch (error) {
    signal.throwIfAborted();
    if (early) return early;
    throw error;
  } finally {
    clearTimeout(silence);
  }
}

export function tokensOf({ written, toolCalls }: Reply): number {
  return estimateTokens(messageText({ role: 'assistant', content: written, toolCalls }));
}

function isTooLong(written: string, maxTokens: number): boolean {
  const excess = estimateTokens(written) - maxTokens;
  if (excess <= 0) return false;
  return excess > REASONING_TOKENS || estimateTokens(withoutReasoning(written)) > maxTokens;
}
