import type { Usage } from './usage';

export type Message = TextMessage | AssistantMessage | ToolResult;

export interface TextMessage {
  readonly role: 'system' | 'user';
  readonly content: string;
  /** Up to here, the prompt is the same for the whole group, and worth caching. */
  readonly endsSharedPrefix?: boolean;
}

export interface AssistantMessage {
  readonly role: 'assistant';
  readonly content: string;
  readonly toolCalls?: readonly ToolCall[];
  readonly raw?: RawTurn;
}

/** A turn as the endpoint sent it, reasoning and signatures included, for its protocol to replay. */
export interface RawTurn {
  readonly protocol: string;
  readonly turn: unknown;
  /** What it adds to a prompt beyond its text and its calls. */
  readonly hiddenTokens: number;
}

export interface ToolResult {
  readonly role: 'tool';
  readonly callId: string;
  readonly content: string;
  readonly failed?: boolean;
}

export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  /** A JSON schema of an object. */
  readonly parameters: Readonly<Record<string, unknown>>;
}

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** JSON as the model wrote it, which may not parse. */
  readonly arguments: string;
}

/** The endpoint or its model takes no tool definitions. The same prompt can be put in words. */
export class ToolsRefused extends Error {
  override readonly name = 'ToolsRefused';
}

/** What a prompt file renders. */
export interface Prompt {
  readonly messages: readonly Message[];
  readonly tools?: readonly ToolDefinition[];
  /** Text that the reply must begin with. Only for a model whose profile has `startsReplies`. */
  readonly start?: string;
  /** The rest of the reply, which such a model then reads instead of writing, to give its alternatives. */
  readonly draft?: string;
  readonly stop?: readonly string[];
  readonly maxTokens: number;
}

export interface Completion {
  /** The whole reply, beginning with the prompt's `start`, without any leading reasoning. */
  readonly text: string;
  /** Never those of a reply that was cut off. */
  readonly toolCalls?: readonly ToolCall[];
  readonly raw?: RawTurn;
  /** The reply hit its length limit. */
  readonly cutOff: boolean;
  /** That limit was the call's `outputCap`. */
  readonly hitCap?: boolean;
  /** About the prompt's `draft`. */
  readonly alternatives?: readonly Alternative[];
  readonly usage: Usage;
}

export const EDIT_FORMATS = ['blocks', 'definition', 'whole'] as const;
export type EditFormat = (typeof EDIT_FORMATS)[number];

/** What prompts must know of a model. */
export interface ModelProfile {
  /** Tokens of prompt and reply together. */
  readonly window: number;
  /** It needs the short variant of each prompt, and fewer lessons. */
  readonly small: boolean;
  /** It continues a reply that we started. */
  readonly startsReplies: boolean;
  readonly editFormat: EditFormat;
}

/** A place in a draft where the model might have written something else. */
export interface Alternative {
  /** In characters, from the start of the draft. */
  readonly at: number;
  /** The token that stands there, and the one that it might have written. */
  readonly written: string;
  readonly instead: string;
  readonly chance: number;
}
