import { estimateTokens } from '../../base/text/text';
import { REASONING_TOKENS } from '../endpoint/dialect';
import type { CompleteOptions } from '../model';
import { withoutReasoning } from '../reasoning';
import type { EditorFailure, EditorModels, EditorRequest } from './editor-models';

export type Feedback = EditorFailure | { readonly kind: 'stalled' };

export interface Reply {
  readonly kind: 'reply';
  /** With its reasoning. */
  readonly written: string;
  readonly cutOff: boolean;
}

interface ReplyOptions extends Pick<CompleteOptions, 'signal' | 'onOutputTokens'> {
  readonly maxTokens: number;
  readonly silenceMs: number;
}

/** The editor's API has no timeout and no limit on a reply's length, so both are kept here. */
export async function requestReply(
  editor: EditorModels,
  request: EditorRequest,
  { signal, onOutputTokens, maxTokens, silenceMs }: ReplyOptions,
): Promise<Reply | Feedback> {
  const ended = new AbortController();
  let written = '';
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
    onOutputTokens?.(estimateTokens(written));
    if (isTooLong(written, maxTokens)) end({ kind: 'reply', written, cutOff: true });
  }

  try {
    signal.throwIfAborted();
    onOutputTokens?.(0);
    const options = { signal: AbortSignal.any([signal, ended.signal]), onText };
    const failure = await editor.send(request, options);
    return early ?? failure ?? { kind: 'reply', written, cutOff: false };
  } catch (error) {
    signal.throwIfAborted();
    if (early) return early;
    throw error;
  } finally {
    clearTimeout(silence);
  }
}

function isTooLong(written: string, maxTokens: number): boolean {
  const excess = estimateTokens(written) - maxTokens;
  if (excess <= 0) return false;
  return excess > REASONING_TOKENS || estimateTokens(withoutReasoning(written)) > maxTokens;
}
