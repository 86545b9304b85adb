import type { Completion, Message, ModelProfile, Prompt } from '../../core/chat';
import type { Brief } from '../../core/context';
import type { Patch } from '../../core/patch';
import type { Guidance, Setback } from '../../prompts/attempt';
import type { Snapshot, Syntax } from '../ports';

/** The model's side of a candidate: it is asked for a patch, and asked again after a setback. */
export interface Author {
  /** `base` is the candidate's patch so far, which the files now hold. */
  write(base: Patch, setback?: Setback): Promise<Writing>;
  /** Every message sent and received. */
  readonly transcript: readonly Message[];
}

export type Writing =
  | { readonly kind: 'patch'; readonly patch: Patch }
  | { readonly kind: 'nothing'; readonly why: string }
  | { readonly kind: 'gave-up'; readonly reason: string };

export interface Desk {
  readonly brief: Brief;
  readonly guidance: Guidance;
  readonly snapshot: Snapshot;
  readonly syntax: Syntax;
  readonly profile: ModelProfile;
  /** `hottest` caps the configured temperature. */
  readonly ask: (prompt: Prompt, limits?: { hottest?: number }) => Promise<Completion>;
}

export const UNCHANGED = 'The edit leaves the code as it was.';
