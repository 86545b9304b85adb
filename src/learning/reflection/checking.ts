/** A conversation in which the reflector may look a claim up in the repository before it answers. */
import { redactSecrets } from '../../base/secrets/secrets';
import { clip } from '../../base/text/text';
import { Refusal } from '../../code/edits/edit';
import {
  ToolsRefused,
  type Completion,
  type Message,
  type Prompt,
  type ToolCall,
  type ToolResult,
} from '../../models/chat';
import { patchedFiles } from '../../solve/candidates/tools/patched-files';
import { read } from '../../solve/candidates/tools/read';
import { search } from '../../solve/candidates/tools/search';
import type { ReadingContext, Tool } from '../../solve/candidates/tools/tool';
import { definitionOf, parseCall } from '../../solve/candidates/tools/tools';
import { complete, type ReflectionRequest } from './reflector';

const TOOLS: readonly Tool<unknown, ReadingContext>[] = [read, search];
const MOST_ROUNDS = 2;
const MOST_CALLS_A_ROUND = 6;
const LONGEST_RESULT = 4000;
/** In a smaller window, the attempts leave no room for results. */
const SMALLEST_WINDOW = 32_000;

const OFFER = `Before you answer, you may check a name, a path or how widely a convention holds, with the tools read and search. They show the repository as it was before any attempt. You have ${MOST_ROUNDS} rounds of up to ${MOST_CALLS_A_ROUND} calls. Skip them for what the attempts already show.`;
const NO_MORE = 'There are no more lookups. Reply with the JSON object.';

/** Returns a function that adds a message, if it is given one, and gets the next answer. */
export function openChecking(
  request: ReflectionRequest,
  prompt: Prompt,
): (told?: string) => Promise<Completion> {
  const { snapshot, statement, signal, reflector } = request;
  const { window, startsReplies, editFormat } = reflector.profile;
  let hasTools = !startsReplies && editFormat === 'blocks' && window >= SMALLEST_WINDOW;
  let rounds = 0;
  const turns: Message[] = [];

  async function next(): Promise<Completion> {
    const messages = prompt.messages.map((message) =>
      hasTools && message.role === 'system'
        ? { ...message, content: `${message.content}\n\n${OFFER}` }
        : message,
    );
    const tools = hasTools ? TOOLS.map(definitionOf) : undefined;
    try {
      return await complete(request, { ...prompt, messages: [...messages, ...turns], tools });
    } catch (error) {
      if (!(error instanceof ToolsRefused && hasTools)) throw error;
      hasTools = false;
      return next();
    }
  }

  async function answer(call: ToolCall, place: number): Promise<ToolResult> {
    const result = { role: 'tool', callId: call.id } as const;
    try {
      if (rounds > MOST_ROUNDS) throw new Refusal(NO_MORE);
      if (place >= MOST_CALLS_A_ROUND) throw new Refusal('This round has had all of its calls.');
      const { tool, input } = parseCall(call, TOOLS);
      const files = patchedFiles(snapshot, [], statement.context.importedRules ?? []);
      const room = Math.min(LONGEST_RESULT, Math.floor(window / 20));
      const { text } = await tool.use(input, { files, patch: [], room, signal });
      return { ...result, content: clip(text, room) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { ...result, content: redactSecrets(error.message), failed: true };
    }
  }

  return async (told) => {
    if (told) turns.push({ role: 'user', content: redactSecrets(told) });
    for (;;) {
      const completion = await next();
      const { text, toolCalls = [], raw } = completion;
      if (toolCalls.length === 0) {
        turns.push({ role: 'assistant', content: redactSecrets(text.trim()) || '(no reply)' });
        return completion;
      }

      rounds++;
      turns.push({ role: 'assistant', content: text, toolCalls, raw });
      turns.push(...(await Promise.all(toolCalls.map(answer))));
      if (rounds > MOST_ROUNDS) return completion;
      if (rounds === MOST_ROUNDS) turns.push({ role: 'user', content: NO_MORE });
    }
  };
}
