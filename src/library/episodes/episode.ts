import * as z from 'zod';

/** Where a candidate stood when it made an edit. */
export interface Situation {
  readonly task: string;
  readonly targets: readonly string[];
  readonly files: readonly string[];
  /** What the tests said just before; empty if nothing. */
  readonly failure: string;
}

const strings: z.ZodType<readonly string[]> = z.array(z.string());

export const episodeSchema = z.object({
  /** A hash of the failure signature, so near duplicates share it. */
  id: z.string().regex(/^[0-9a-f]{16}$/),
  /** `progress` turned some targets green and broke nothing. */
  kind: z.enum(['fix', 'progress', 'dead-end']),
  source: z.enum(['run', 'commit']),
  situation: z.object({ task: z.string(), targets: strings, files: strings, failure: z.string() }),
  /** The situation's search words, kept because splitting them is most of the cost of a load. */
  words: z.object({
    task: z.string(),
    files: z.string(),
    failure: z.string(),
    code: z.string().optional(),
  }),
  diff: z.string(),
  reward: z.number(),
  /** The failures after the edit. */
  outcome: z.string(),
  /** The candidate's next attempts. */
  followed: z.array(z.object({ diff: z.string(), reward: z.number() })),
  run: z.string(),
  /** 1 is the first attempt, 2 the first repair. */
  step: z.number(),
  commit: z.string().nullable(),
  model: z.string(),
  /** When it last happened. */
  at: z.string(),
  /** The latest runs, and the keys of all tasks, that have collapsed into it. */
  runs: strings,
  tasks: strings,
  /** `gain` sums, over `compared` showings, the reward above siblings that saw no episode. */
  use: z.object({ shown: z.number(), compared: z.number(), gain: z.number() }),
});

export type Episode = Readonly<z.output<typeof episodeSchema>>;

/** All that it takes to rank an episode, beside its words. */
export type Outline = Pick<Episode, 'id' | 'kind' | 'reward' | 'at' | 'runs' | 'use'>;

export interface Recalled {
  readonly episode: Episode;
  /** For the run view. */
  readonly why: string;
}

export interface FinishedRun {
  readonly run: string;
  /** The task's key. */
  readonly task: string;
  readonly commit: string | null;
  readonly model: string;
  readonly candidates: readonly { readonly attempts: readonly PastAttempt[] }[];
  /** A practice task's answer. It is kept as a fix, but is no sibling to compare with. */
  readonly reference?: PastAttempt;
}

export interface PastAttempt {
  readonly situation: Situation;
  /** All of the candidate's changes so far, as a unified diff. */
  readonly diff: string;
  readonly reward: number;
  /** The failures after it; empty on success. */
  readonly outcome: string;
  /** The ids of the episodes that it was shown. */
  readonly shown: readonly string[];
}

export interface EpisodeChange {
  /** New episodes, and new states of old ones. */
  readonly put: readonly Episode[];
  readonly remove: readonly string[];
}

/** Two showings' worth of doubt keeps one lucky result from deciding. */
const PRIOR_SHOWINGS = 2;
const DAY_MS = 24 * 60 * 60 * 1000;

/** How much it helped when it was shown, from -1 to 1. */
export function helpOf({ use }: Outline): number {
  return use.gain / (use.compared + PRIOR_SHOWINGS);
}

export function ageInDays(episode: Outline, now: Date): number {
  return Math.max(0, (now.getTime() - Date.parse(episode.at)) / DAY_MS || 0);
}

/** 1 today, and half of that for each half-life since. */
export function recencyOf(episode: Outline, now: Date, halfLifeDays: number): number {
  return 0.5 ** (ageInDays(episode, now) / halfLifeDays);
}
