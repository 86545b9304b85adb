import type { Usage } from './usage';

export interface Message {
  readonly role: 'system' | 'user' | 'assistant';
  readonly content: string;
}

/** What a prompt file renders. */
export interface Prompt {
  readonly messages: readonly Message[];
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
  /** The reply hit its length limit. */
  readonly cutOff: boolean;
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
