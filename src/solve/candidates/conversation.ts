import { CHARACTERS_PER_TOKEN } from '../../base/text/text';
import {
  ToolsRefused,
  type Completion,
  type Message,
  type ToolDefinition,
  type ToolResult,
} from '../../models/chat';
import { promptTokens } from '../../models/meter';
import { totalTokens } from '../../models/usage';
import type { AuthorInputs } from './author';
import { openingMessages, type Role } from './prompt';

/** A candidate's messages. They are only appended to, which keeps caches and signatures valid. */
export interface Conversation {
  /** Every message, those that the window has lost included. */
  readonly transcript: readonly Message[];
  /** How many characters the results of one step may have. */
  readonly room: number;
  /** Asks the model for its next reply. */
  next(): Promise<Completion>;
  tell(...messages: readonly (ToolResult | string)[]): void;
}

export interface ConversationOptions {
  readonly role: Role;
  readonly tools: readonly ToolDefinition[];
  /** Stands in, within so many characters, for turns that no longer fit. */
  readonly recap: (latest: string, room: number) => string;
}

const LONGEST_REPLY = 16_000;
const MOST_RESULT_TOKENS = 24_000;
const LEAST_SPARE_TOKENS = 200;

export function openConversation(
  { statement, guidance, profile, ask }: AuthorInputs,
  { role, tools, recap }: ConversationOptions,
): Conversation {
  const maxTokens = Math.min(LONGEST_REPLY, Math.floor(profile.window / 4));
  let isNative = !profile.startsReplies && profile.editFormat === 'blocks';
  const opening = (): Message[] =>
    openingMessages({ role, statement, guidance, tools, inText: isNative ? undefined : profile });
  const offered = (): readonly ToolDefinition[] | undefined => (isNative ? tools : undefined);

  const transcript = opening();
  const openingLength = transcript.length;
  const spareTokens = Math.max(
    LEAST_SPARE_TOKENS,
    profile.window - maxTokens - promptTokens({ messages: transcript, tools: offered() }),
  );
  let turns: Message[] = [];
  let latest: Message[] = [];
  /** By the endpoint's count, which includes reasoning that we cannot measure. */
  let tokensBeforeLatest = 0;

  /** Dropping whole turns is safe where editing one is not: reasoning is signed with all before it. */
  function fitWindow(): void {
    const tokens = Math.max(
      promptTokens({ messages: [...opening(), ...turns], tools: offered() }),
      tokensBeforeLatest + promptTokens({ messages: latest }),
    );
    if (turns.length === 0 || tokens + maxTokens <= profile.window) return;

    const said = latest.map(({ content }) => content).join('\n\n');
    const content = recap(said, Math.min(spareTokens * 0.8, 40_000) * CHARACTERS_PER_TOKEN);
    turns = [{ role: 'user', content }];
    transcript.push(...turns);
  }

  async function complete(): Promise<Completion> {
    try {
      return await ask({ messages: [...opening(), ...turns], tools: offered(), maxTokens });
    } catch (error) {
      if (!(error instanceof ToolsRefused && isNative)) throw error;
      isNative = false;
      transcript.splice(0, openingLength, ...opening());
      return complete();
    }
  }

  return {
    transcript,
    room: Math.floor(Math.min(MOST_RESULT_TOKENS, spareTokens * 0.4) * CHARACTERS_PER_TOKEN),

    async next() {
      fitWindow();
      const completion = await complete();
      const { text, toolCalls = [], raw, usage } = completion;
      const content = text.trim() || toolCalls.length > 0 ? text : '(no reply)';
      const said = { role: 'assistant' as const, content, ...(toolCalls[0] && { toolCalls }) };
      turns.push({ ...said, raw });
      transcript.push(said);
      [latest, tokensBeforeLatest] = [[], totalTokens(usage)];
      return completion;
    },

    tell(...told) {
      const messages = told.flatMap((one): Message[] => {
        if (typeof one !== 'string') return [one];
        return one ? [{ role: 'user', content: one }] : [];
      });
      for (const list of [turns, latest, transcript]) list.push(...messages);
    },
  };
}
