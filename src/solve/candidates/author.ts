import type { Patch } from '../../base/patch';
import type { Syntax } from '../../code/syntax/syntax';
import type { Episode } from '../../library/episodes/episode';
import type { RecallOptions } from '../../library/episodes/memory';
import type { Completion, Message, ModelProfile, Prompt } from '../../models/chat';
import type { SuiteSummary } from '../../testing/test-run';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { TaskStatement } from '../context/context';
import type { Feedback, Guidance } from './prompt';
import type { Tracker } from './tracker';

/** The model's side of a candidate: it is asked for a patch, and asked again with feedback. */
export interface Author {
  /** `base` is the candidate's patch so far, which the files now hold. */
  write(base: Patch, feedback?: Feedback): Promise<Writing>;
  /** Every message sent and received. */
  readonly transcript: readonly Message[];
}

export type Writing =
  | { readonly kind: 'patch'; readonly patch: Patch }
  | { readonly kind: 'nothing'; readonly why: string }
  | { readonly kind: 'gave-up'; readonly reason: string };

/** How one kind of model plays candidates. */
export interface Authoring {
  /** Called once for a group, so that its authors can share what they have tried. */
  readonly openGroup: () => (inputs: AuthorInputs) => Author;
  readonly renderEpisodes: (episodes: readonly Episode[]) => string;
  readonly recall?: Pick<RecallOptions, 'takes' | 'followsLessons'>;
}

export interface AuthorInputs {
  /** Its place in the group, from 0. */
  readonly index: number;
  readonly tracker: Tracker;
  /** Ends the attempt under way. */
  readonly signal: () => AbortSignal;
  readonly commands: SuiteSummary['commands'];
  /** How many times it may ask to read or search. */
  readonly lookups: number;
  readonly statement: TaskStatement;
  readonly guidance: Guidance;
  readonly snapshot: Snapshot;
  readonly syntax: Syntax;
  readonly profile: ModelProfile;
  /** `hottest` caps the configured temperature. */
  readonly ask: (prompt: Prompt, limits?: { hottest?: number }) => Promise<Completion>;
}

export const UNCHANGED = 'The edit leaves the code as it was.';
