/** How the work has gone over time, folded from the evidence. */
import { mean, sum } from '../base/statistics';
import { eventsOf, type EvidenceEvent, type GroupEvent } from './evidence/evidence';
import type { LessonReport } from './lessons/lesson';

/** First attempts, and how many of them solved their task. */
export interface Tally {
  readonly attempts: number;
  readonly passed: number;
}

/** The state after one group. Its tallies and tokens are those of the window that ends there. */
interface TrendPoint {
  readonly at: string;
  /** How many groups there had been. */
  readonly groups: number;
  readonly withLearned: Tally;
  /** The controls, which were given nothing learned. */
  readonly withoutLearned: Tally;
  /** Lessons in use, once that group had been learned from. */
  readonly librarySize: number;
  readonly tokensPerGroup: number;
}

export interface Trend {
  /** Oldest first. The last is the present. */
  readonly points: readonly TrendPoint[];
  /** How many groups a point looks back over. */
  readonly window: number;
  /** How many of the groups were practice, whose tasks may be unlike daily work's. */
  readonly practiceGroups: number;
  /** All that groups and evolution spent. The evidence does not record reflection's tokens. */
  readonly tokens: number;
}

/** About one group in five has a control, so a shorter window would hold next to none. */
const WINDOW = 40;
const MOST_POINTS = 24;

export function trendOf(
  evidence: readonly EvidenceEvent[],
  lessons: readonly LessonReport[],
): Trend {
  const groups = eventsOf(evidence, 'group');
  const lives = livesOf(lessons, evidence);

  const points = evenlySpaced(groups.length).map((seen): TrendPoint => {
    const recent = groups.slice(Math.max(0, seen - WINDOW), seen);
    const candidates = recent.flatMap((group) => group.candidates);
    // A group's lessons are written after it, so the library is taken as the next one found it.
    const until = groups[seen]?.at;
    return {
      at: recent.at(-1)?.at ?? '',
      groups: seen,
      withLearned: tally(candidates.filter(({ control }) => !control)),
      withoutLearned: tally(candidates.filter(({ control }) => control)),
      librarySize: lives.filter((life) => isInUse(life, until)).length,
      tokensPerGroup: Math.round(mean(recent.map(({ tokens }) => tokens))),
    };
  });

  return {
    points,
    window: WINDOW,
    practiceGroups: groups.filter(({ batch }) => batch !== undefined).length,
    tokens: sum([...groups, ...eventsOf(evidence, 'evolution')].map(({ tokens }) => tokens)),
  };
}

/** Counts from 1 to `total`, thinned out to `MOST_POINTS`. */
function evenlySpaced(total: number): number[] {
  const length = Math.min(total, MOST_POINTS);
  return Array.from({ length }, (_, index) => Math.round(((index + 1) * total) / length));
}

function tally(candidates: GroupEvent['candidates']): Tally {
  const passed = candidates.filter(({ firstReward }) => firstReward === 1).length;
  return { attempts: candidates.length, passed };
}

/** What a person does to a file leaves no event, so it counts as done before the first group. */
const UNDATED = '';

interface Life {
  readonly from: string;
  /** Absent while it is in use. */
  readonly to?: string;
}

function livesOf(lessons: readonly LessonReport[], evidence: readonly EvidenceEvent[]): Life[] {
  const ends = new Map(eventsOf(evidence, 'lesson-retired').map(({ lesson, at }) => [lesson, at]));
  const adopted = lessons.filter(({ proposal }) => !proposal);
  for (const { supersedes, origin } of adopted) {
    for (const id of supersedes) if (origin) ends.set(id, origin.at);
  }

  return adopted.map(({ id, status, origin }) => ({
    from: origin?.at ?? UNDATED,
    to: status === 'retired' ? (ends.get(id) ?? UNDATED) : undefined,
  }));
}

/** Just before `time`, or else now. */
function isInUse({ from, to }: Life, time: string | undefined): boolean {
  if (time === undefined) return to === undefined;
  return from < time && (to === undefined || to >= time);
}
