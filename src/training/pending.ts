/** Changes to the library that are held back: a batch's until it is validated, a shard's until it is joined. */
import * as z from 'zod';
import { firstOfEach } from '../base/collections';
import {
  eventsOf,
  evidenceEventSchema,
  type EvidenceEvent,
  type GroupEvent,
} from '../library/evidence/evidence';
import { instructionId } from '../library/instructions/instruction';
import type { LessonContent } from '../library/lessons/lesson';
import { lessonId } from '../library/lessons/lesson-file';
import { reportLessons } from '../library/lessons/report';
import type { Library, LibraryChange } from '../library/library';
import type { Learned } from '../solve/runs/run';

const strings = z.array(z.string()).readonly();

export const pendingSchema = z.object({
  lessons: z
    .array(
      z.object({
        text: z.string(),
        // Only a person approves a lesson.
        status: z.literal('trial'),
        domain: z.string().optional(),
        paths: strings,
        supersedes: strings,
      }),
    )
    .readonly(),
  instructions: z.array(z.object({ text: z.string(), parent: z.string().optional() })).readonly(),
  events: z.array(evidenceEventSchema).readonly(),
});

export type Pending = Readonly<z.output<typeof pendingSchema>>;

export const NOTHING_PENDING: Pending = { lessons: [], instructions: [], events: [] };

export function withChange(pending: Pending, change: LibraryChange): Pending {
  const { addLessons = [], addInstructions = [], events = [] } = change;
  const trials = addLessons.map((lesson) => ({ ...lesson, status: 'trial' as const }));
  return {
    lessons: firstOfEach([...pending.lessons, ...trials], lessonId),
    instructions: firstOfEach([...pending.instructions, ...addInstructions], instructionId),
    events: firstOfEach([...pending.events, ...events], ({ id }) => id),
  };
}

/**
 * Groups are the one thing that joining always keeps. They are shared after the lessons are written,
 * and wait again when git takes both out of the tree.
 */
export function isJoined({ events }: Pending, { evidence, waiting }: Library): boolean {
  const known = new Set(evidence.map(({ id }) => id));
  return eventsOf(events, 'group').every(({ id }) => known.has(id) && !waiting.has(id));
}

/** The library as it would be. */
export function withPending(library: Library, pending: Pending): Library {
  const lessons = pending.lessons.map((one) => ({ ...one, id: lessonId(one), file: '' }));
  const instructions = pending.instructions.map((one) => ({ ...one, id: instructionId(one) }));
  const idOf = ({ id }: { id: string }): string => id;
  return {
    ...library,
    lessons: firstOfEach([...library.lessons, ...lessons], idOf),
    instructions: firstOfEach([...library.instructions, ...instructions], idOf),
    evidence: firstOfEach([...library.evidence, ...pending.events], idOf).sort(
      (a, b) => Date.parse(a.at) - Date.parse(b.at),
    ),
  };
}

/**
 * Leaves out the lessons that were proposed and then merged or deleted, so that no pull request
 * holds them. A merged lesson takes over what its parts replaced.
 */
export function settled(library: Library, pending: Pending): Pending {
  const stored = new Set(library.lessons.map(({ id }) => id));
  const proposed = reportLessons(withPending(library, pending)).filter(({ id }) => !stored.has(id));
  const gone = new Map(
    proposed.filter(({ status }) => status === 'retired').map((lesson) => [lesson.id, lesson]),
  );
  const ancestorsOf = ({ supersedes }: Pick<LessonContent, 'supersedes'>): string[] =>
    supersedes.flatMap((id) => [id, ...ancestorsOf(gone.get(id) ?? { supersedes: [] })]);

  const renamed = new Map<string, string>();
  const lessons = pending.lessons
    .filter((lesson) => !gone.has(lessonId(lesson)))
    .map((lesson) => {
      const kept = { ...lesson, supersedes: ancestorsOf(lesson).filter((id) => !gone.has(id)) };
      renamed.set(lessonId(lesson), lessonId(kept));
      return kept;
    });

  const nameOf = (id: string): string => renamed.get(id) ?? id;
  const events = pending.events.flatMap((event): EvidenceEvent[] => {
    if (event.type === 'group') return [groupWithNames(event, nameOf)];
    if (!('lesson' in event)) return [event];
    return gone.has(event.lesson) ? [] : [{ ...event, lesson: nameOf(event.lesson) }];
  });
  return { ...pending, lessons, events };
}

/** What settled changes would do to the lessons, in the words of a solve. */
export function changesIn(library: Library, { lessons, events }: Pending): Learned[] {
  const stored = new Map(library.lessons.map((lesson) => [lesson.id, lesson]));
  const opOn = (ids: readonly string[], op: Learned['op']): Learned['op'] =>
    ids.some((id) => stored.get(id)?.status === 'approved') ? 'propose' : op;

  const written = lessons.map((lesson): Learned => {
    const { supersedes, text } = lesson;
    const op = (['add', 'modify'] as const)[supersedes.length] ?? 'merge';
    return { op: opOn(supersedes, op), id: lessonId(lesson), text };
  });
  const retired = eventsOf(events, 'lesson-retired').map(({ lesson: id }): Learned => ({
    op: opOn([id], 'delete'),
    id,
    text: stored.get(id)?.text ?? '',
  }));
  return [...written.filter(({ id }) => !stored.has(id)), ...retired];
}

function groupWithNames(group: GroupEvent, nameOf: (id: string) => string): EvidenceEvent {
  const wordings = Object.entries(group.wordings).map(([id, hash]) => [nameOf(id), hash] as const);
  return {
    ...group,
    wordings: Object.fromEntries(wordings),
    trials: group.trials.map(nameOf),
    candidates: group.candidates.map((one) => ({ ...one, lessons: one.lessons.map(nameOf) })),
  };
}
