/** The fields that several tools share, and how long they may be. */
import * as z from 'zod';
import { startOf } from '../../base/text/text';
import type { Learned } from '../../solve/runs/run';

export const LONGEST_MESSAGE = 4000;
const MOST_LISTED = 25;
const LONGEST_NAME = 300;

export const names = z.array(z.string().min(1).max(1000)).max(200);

/** A result goes into the agent's context, so no list in it is longer than this. */
export function bounded<Item>(items: readonly Item[]): Item[] {
  return items.slice(0, MOST_LISTED);
}

/** Test names or paths. A list that was cut ends by saying so. */
export function listed(items: readonly string[]): string[] {
  const shown = bounded(items).map((item) => startOf(item, LONGEST_NAME));
  const left = items.length - shown.length;
  return left > 0 ? [...shown, `… and ${left} more`] : shown;
}

export const verdict = z
  .enum(['solved', 'partial', 'unverified', 'unsolved'])
  .describe(
    'solved: all targets pass and nothing broke. partial: some do. unverified: nothing broke, but no earlier test proves the change. unsolved: something broke, or no target was fixed.',
  );

export const learned = z
  .array(z.object({ op: z.string(), id: z.string(), text: z.string() }))
  .describe('Changes to the lessons in .grpo/, for the user to review and commit.');

export function learnedIn(learning?: { readonly learned: readonly Learned[] }): Learned[] {
  return bounded(learning?.learned ?? []);
}

export const STILL_LEARNING = 'Learning goes on in the background; the verdict is final.';
