import { clip } from '../../base/text/text';
import type { Edit } from '../../code/edits/edit';
import { commandOn, type TextCall } from '../../code/reply/commands';
import { parseReply } from '../../code/reply/reply';
import { SEARCH } from '../../code/reply/search-replace';
import type { Completion, ToolCall } from '../../models/chat';

/** What a reply asks for, whether by the endpoint's tool calls or in its text. */
export interface Intent {
  readonly calls: readonly ToolCall[];
  /** The calls are the endpoint's own, so each needs a result of its own. */
  readonly isNative: boolean;
  readonly edits: readonly Edit[];
  /** Its words for the user. */
  readonly summary?: string;
  readonly givesUp?: string;
  /** Why nothing in it can be used. */
  readonly objection?: string;
  /** What to say if it was meant to change something. */
  readonly noEdit?: string;
}

const NOTHING: Intent = { calls: [], isNative: false, edits: [] };

export function readReply(
  { text, toolCalls = [], cutOff }: Completion,
  { editsByTool }: { readonly editsByTool: boolean },
): Intent {
  if (toolCalls.length > 0) return { ...NOTHING, calls: toolCalls, isNative: true };

  // The code in a question shows what is meant, and is no edit.
  if (/^[\s*#]*QUESTION\**:/.test(text)) return { ...NOTHING, summary: text.trim() };

  const reply = parseReply({ text, cutOff });
  if (reply.kind === 'calls') return { ...NOTHING, calls: reply.calls.map(asToolCall) };
  if (reply.kind === 'give-up') return { ...NOTHING, givesUp: reply.reason };

  // Whoever has edited with tools quotes code to explain it, and not to have it applied again.
  const lines = text.split(/\r?\n/);
  const onlyQuotes = editsByTool && !cutOff && !lines.some((line) => SEARCH.test(line));
  if (onlyQuotes) return { ...NOTHING, summary: text.trim() };

  if (reply.kind === 'edits') {
    const summary = wordsBeforeEdits(lines);
    return { ...NOTHING, edits: reply.edits, calls: reply.calls.map(asToolCall), summary };
  }
  return reply.isProse
    ? { ...NOTHING, summary: text.trim(), noEdit: reply.why }
    : { ...NOTHING, objection: reply.why };
}

function asToolCall(call: TextCall): ToolCall {
  return { id: '', ...call };
}

/** Up to the path, fence or command that begins the first edit. */
function wordsBeforeEdits(lines: readonly string[]): string {
  const isEdit = (line: string): boolean =>
    /^\s*(\S+\.\w+:?\s*$|```|~~~|<{5}|--- |diff --git)/.test(line) || !!commandOn(line);
  return lines
    .slice(0, Math.max(0, lines.findIndex(isEdit)))
    .join('\n')
    .trim();
}

const LONGEST_QUESTION = 2000;

/** What follows `QUESTION:`, to the end of the reply. */
export function questionIn(reply: string): string | undefined {
  const question = /^[ \t*#]*QUESTION\**:\**\s*(\S[^]*)/m.exec(reply)?.[1];
  return question && clip(question.trim(), LONGEST_QUESTION);
}

/** Whoever changed nothing and ends on a question is asking it, with the label or without. */
export function questionInsteadOfWork(reply: string): string | undefined {
  const words = reply.trim();
  const lastParagraph = words.split(/\n\s*\n/).at(-1) ?? '';
  const isAsking = /\?\**(?:\s|$)/.test(lastParagraph);
  return questionIn(words) ?? (isAsking ? clip(words, LONGEST_QUESTION) : undefined);
}
