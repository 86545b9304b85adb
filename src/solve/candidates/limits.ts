import { count } from '../../base/text/text';
import type { ToolCall } from '../../models/chat';
import type { AuthorInputs } from './author';

/** How far one candidate may go, over all of its attempts. */
export interface Limits {
  /** In a sentence for the user. */
  reached(): string | undefined;
  /** For the model, when the end is near. */
  warning(): string | undefined;
  /** Why these calls may not be made. It counts those that may. */
  objectionTo(calls: readonly ToolCall[]): string | undefined;
}

const LAST_STEPS = 4;
const LAST_SHARE_OF_TIME = 0.85;
const MOST_CALLS = 20;
/** A small model that is let read on never gets to its edit. */
const SMALL_LOOKUPS = 4;
const LOOKUPS = ['read', 'search'];

export function openLimits({ config, profile, tracker }: AuthorInputs): Limits {
  const { steps, minutes } = config;
  let lookupsLeft = config.lookups ?? (profile.small ? SMALL_LOOKUPS : Infinity);
  const stepsLeft = (): number => steps - tracker.candidate().steps;
  const shareOfTime = (): number => tracker.candidate().durationMs / (minutes * 60_000);

  return {
    reached() {
      if (stepsLeft() <= 0) return `It reached the limit of ${count(steps, 'step')}.`;
      if (shareOfTime() >= 1) return `It reached the limit of ${count(minutes, 'minute')}.`;
      return undefined;
    },
    warning() {
      if (lookupsLeft === 0) return NO_MORE_LOOKUPS;
      if (stepsLeft() <= LAST_STEPS)
        return `You have ${count(stepsLeft(), 'step')} left. ${FINISH}`;
      return shareOfTime() >= LAST_SHARE_OF_TIME ? `Time is nearly up. ${FINISH}` : undefined;
    },
    objectionTo(calls) {
      if (calls.length > MOST_CALLS) return `One reply may make ${MOST_CALLS} calls at most.`;
      const onlyLooks = calls.length > 0 && calls.every(({ name }) => LOOKUPS.includes(name));
      if (onlyLooks && lookupsLeft === 0) return NO_MORE_LOOKUPS;
      if (onlyLooks) lookupsLeft--;
      return undefined;
    },
  };
}

const FINISH = 'Finish your change now: it is scored as it then stands.';
const NO_MORE_LOOKUPS = 'You may not read or search any more. Make your edits, or GIVE UP.';
