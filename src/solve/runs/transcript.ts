import { paragraphs } from '../../code/fence';
import type { Message, ToolCall } from '../../models/chat';

/** A message as a person reads it, with its tool calls written out in `content`. */
export type Said = Pick<Message, 'role' | 'content'>;

export function transcriptOf(messages: readonly Message[]): Said[] {
  return messages.map((message) => {
    const calls = message.role === 'assistant' ? (message.toolCalls ?? []) : [];
    return { role: message.role, content: paragraphs(message.content, ...calls.map(writtenOut)) };
  });
}

/** Each argument on lines of its own, since code is unreadable in JSON. */
function writtenOut({ name, arguments: json }: ToolCall): string {
  try {
    const entries = Object.entries(JSON.parse(json) as object).map(([key, value]) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      return `  ${key}:${text.includes('\n') ? `\n${text.replace(/^/gm, '    ')}` : ` ${text}`}`;
    });
    return [`→ ${name}`, ...entries].join('\n');
  } catch {
    return `→ ${name} ${json}`;
  }
}
