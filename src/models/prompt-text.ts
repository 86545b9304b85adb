import { estimateTokens } from '../base/text/text';
import type { Message, Prompt } from './chat';

export function promptTokens(prompt: Omit<Prompt, 'maxTokens'>): number {
  const hidden = prompt.messages.map((one) => ('raw' in one && one.raw?.hiddenTokens) || 0);
  const shown = estimateTokens(promptText(prompt) + (prompt.draft ?? ''));
  return hidden.reduce((sum, tokens) => sum + tokens, shown);
}

/** All that a model reads of a prompt, for counting its tokens. */
export function promptText({
  messages,
  tools = [],
  start = '',
}: Omit<Prompt, 'maxTokens'>): string {
  const definitions = tools.map((tool) => JSON.stringify(tool));
  return [...definitions, ...messages.map(messageText)].join('\n\n') + start;
}

export function messageText(message: Message): string {
  const calls = (message.role === 'assistant' && message.toolCalls) || [];
  return message.content + calls.map((call) => call.name + call.arguments).join('');
}
