import { symbolsIn } from '../../base/text/identifiers';

export const LESSON_STATUSES = ['trial', 'approved', 'retired'] as const;
export type LessonStatus = (typeof LESSON_STATUSES)[number];

/** What a lesson's file holds. Its bytes follow from these fields alone. */
export interface LessonContent {
  readonly text: string;
  readonly status: LessonStatus;
  readonly domain?: string;
  /** Globs. None means everywhere. */
  readonly paths: readonly string[];
  /** The lessons that this one rewrites. */
  readonly supersedes: readonly string[];
  /** The rules file that it was imported from. */
  readonly imported?: string;
  /** The rule as that file worded it, by which it is found there after the lesson is edited. */
  readonly original?: string;
}

export interface Lesson extends LessonContent {
  readonly id: string;
}

export type Standing = 'helps' | 'hurts' | 'stale' | 'unproven';

/** How much of their steps or tokens a lesson spares the candidates that pass. */
export interface Saving {
  /** Shrunk toward zero, and negative when it adds to them. */
  readonly share: number;
  /** At 90%. */
  readonly interval: readonly [number, number];
  /** What a candidate without the lesson usually takes. */
  readonly usual: number;
  /** On how many tasks candidates passed both with and without it. */
  readonly trials: number;
}

/** A lesson in this domain is about any task in the repository, whatever its words. */
export const WORKFLOW = 'workflow';

/** A lesson with all that the evidence says of it. */
export interface LessonReport extends Lesson {
  /** The lesson's file, relative to the workspace root. */
  readonly file: string;
  readonly standing: Standing;
  /** Its effect on first-attempt reward, shrunk toward zero. */
  readonly utility: number;
  /** The 90% interval of `utility`; `null` until it has been on trial. */
  readonly interval: readonly [number, number] | null;
  /** Each is absent until it has been measured. */
  readonly savings?: { readonly steps?: Saving; readonly tokens?: Saving };
  /** How many candidates had it. */
  readonly uses: number;
  /** On how many tasks candidates with and without it were compared. */
  readonly trials: number;
  /** Why it is stale or retired, or what the model proposes for it. */
  readonly note?: string;
  /** It rewrites an approved lesson, and is not used until a person approves it. */
  readonly proposal?: boolean;
  /** The model has already asked to retire it, whatever came of that. */
  readonly contested?: boolean;
  /** Absent for a lesson that a person wrote. */
  readonly origin?: {
    readonly run: string;
    readonly at: string;
    readonly model: string;
    /** Where the repository stood when it, or a lesson that it rewrites, was learned. */
    readonly commits: readonly string[];
    /** The names in it that the repository held when it was learned. */
    readonly symbols: readonly string[];
  };
}

export interface AddedLesson extends LessonReport {
  /** The library had it already, and is unchanged. */
  readonly known: boolean;
}

/** A person's change to a lesson. An empty `domain` clears it. */
export type LessonEdit = Partial<Pick<LessonContent, 'text' | 'status' | 'domain' | 'paths'>>;

/** It names files or symbols, which the repository could lose. */
export function canGoStale({ status, paths, text, origin }: LessonReport): boolean {
  const named = [...paths, ...symbolsIn(text), ...(origin?.symbols ?? [])];
  return status !== 'retired' && named.length > 0;
}

/** Its effect on reward and its saving of tokens as one figure, for ranking. */
export function worthOf({ utility, savings }: LessonReport): number {
  return utility + ((savings?.tokens ?? savings?.steps)?.share ?? 0) / 2;
}
