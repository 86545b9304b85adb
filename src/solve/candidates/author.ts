import type { Fault } from '../../base/fault';
import type { Patch } from '../../base/patch';
import type { Syntax } from '../../code/syntax/syntax';
import type { Config } from '../../library/config';
import type { Episode } from '../../library/episodes/episode';
import type { RecallOptions } from '../../library/episodes/memory';
import type { Completion, Message, ModelProfile, Prompt } from '../../models/chat';
import type { TaskStatement } from '../context/context';
import type { WrittenTest } from '../context/related-tests';
import type { Judge } from '../scoring/judge';
import type { Testbed } from '../scoring/testbed';
import type { Feedback, Guidance } from './prompt';
import type { Sandboxes } from './sandbox/sandbox';
import type { Tracker } from './tracker';

/** The model's side of a candidate: it is asked for a patch, and asked again with feedback. */
export interface Author {
  /** `base` is the candidate's patch so far, which the files now hold. */
  write(base: Patch, feedback?: Feedback): Promise<Writing>;
  /** Every message sent and received. */
  readonly transcript: readonly Message[];
  close?(): Promise<void>;
}

export type Writing =
  | ({ readonly kind: 'patch'; readonly patch: Patch; readonly summary?: string } & Stop)
  | ({ readonly kind: 'nothing'; readonly why: string; readonly summary?: string } & Stop)
  | { readonly kind: 'gave-up'; readonly reason: string }
  | { readonly kind: 'asked'; readonly question: string };

/** Why the author can do no more. */
interface Stop {
  /** A limit of its own, in a sentence. */
  readonly limit?: string;
  /** The whole command's budget. */
  readonly cutShortBy?: Fault;
}

/** How one kind of model plays candidates. */
export interface Authoring {
  readonly usesShell?: boolean;
  /** It can improve a patch that passes already, without undoing it. */
  readonly answersObjections?: boolean;
  /** Called once for a group, so that its authors can share what they have tried. */
  readonly openGroup: () => (inputs: AuthorInputs) => Author;
  /** For a model that cannot draft tests in the loop: it writes one more beside `example`. */
  readonly openDrafter?: (inputs: AuthorInputs, example: WrittenTest) => Author | undefined;
  readonly renderEpisodes: (episodes: readonly Episode[]) => string;
  readonly recall?: Pick<RecallOptions, 'takes' | 'followsLessons'>;
}

export interface AuthorInputs {
  /** Its place in the group, from 0. */
  readonly index: number;
  readonly tracker: Tracker;
  /** Ends the attempt under way. */
  readonly signal: () => AbortSignal;
  readonly config: Config;
  readonly statement: TaskStatement;
  readonly guidance: Guidance;
  /** Episodes that fit a failure, rendered; empty for a candidate that was assigned none. */
  readonly recall: (failures: string) => Promise<string>;
  readonly testbed: Testbed;
  readonly judge: Judge;
  readonly sandboxes: Sandboxes;
  readonly syntax: Syntax;
  readonly profile: ModelProfile;
  /** `hottest` caps the configured temperature. */
  readonly ask: (prompt: Prompt, limits?: { hottest?: number }) => Promise<Completion>;
}

export const UNCHANGED = 'The edit leaves the code as it was.';
