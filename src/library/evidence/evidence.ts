import * as z from 'zod';

/** Events are sorted by time and then id, and an id counts once however often it was merged in. */
const stamp = { id: z.string().min(1), at: z.iso.datetime() };

const reward = z.number().min(0).max(1);
const amount = z.number().min(0);

/** One scored group. Its id is the run's. */
const group = z.object({
  ...stamp,
  type: z.literal('group'),
  /** A hash of the targets, which tells a repeat of a task from a new one. */
  task: z.string(),
  model: z.string(),
  tokens: z.number(),
  /** Set in training, where the groups of one batch are one step. */
  batch: z.string().optional(),
  /** A hash of the wording of each lesson in play, by id. */
  wordings: z.record(z.string(), z.string()),
  /** The lessons that went to a random half. */
  trials: z.array(z.string()),
  candidates: z.array(
    z.object({
      lessons: z.array(z.string()),
      instruction: z.string().nullable(),
      /** It was in the half that may see episodes, whether or not any were found. */
      episodes: z.boolean(),
      /** It got nothing learned. */
      control: z.boolean(),
      firstReward: reward,
      reward,
      /** How many faults selection found in its patch. Absent for none. */
      objections: amount.optional(),
      /** Over all of its attempts. Older evidence has none of the three. */
      steps: amount.optional(),
      tokens: amount.optional(),
      /** In US dollars, where the price is known. */
      cost: amount.optional(),
    }),
  ),
});

const lessonLearned = z.object({
  ...stamp,
  type: z.literal('lesson-learned'),
  lesson: z.string(),
  run: z.string(),
  task: z.string(),
  model: z.string(),
  commit: z.string().nullable(),
  /** `proposal`: another agent wrote it, and `model` names that agent. No run taught the last two. */
  contrast: z.enum(['group', 'repair', 'fix', 'failure', 'proposal', 'history', 'conversation']),
  /** Names in the lesson that the repository held; it is stale once one is gone. */
  symbols: z.array(z.string()),
});

/** The engine never edits a lesson's file, so its retirements are events. */
const lessonRetired = z.object({
  ...stamp,
  type: z.literal('lesson-retired'),
  lesson: z.string(),
  reason: z.string(),
});

/** A person overruled the engine's retirement of a lesson, or its proposal to retire one. */
const lessonKept = z.object({ ...stamp, type: z.literal('lesson-kept'), lesson: z.string() });

const instructionChanged = z.object({
  ...stamp,
  type: z.literal('instruction'),
  instruction: z.string(),
  /** `retired` is a person's doing and `dropped` the engine's. `restored` undoes either. */
  change: z.enum(['pinned', 'unpinned', 'retired', 'dropped', 'restored']),
});

const evolution = z.object({
  ...stamp,
  type: z.literal('evolution'),
  parent: z.string(),
  tokens: z.number(),
  /** The wordings that did not make it, so that they are not proposed again. */
  rejected: z.array(z.string()),
});

const gate = z.object({
  ...stamp,
  type: z.literal('gate'),
  child: z.string(),
  parent: z.string(),
  result: z.enum(['promoted', 'rejected', 'inconclusive']),
  pairs: z.number(),
  /** The child's mean merit less the parent's. */
  gain: z.number(),
});

export const evidenceEventSchema = z.discriminatedUnion('type', [
  group,
  lessonLearned,
  lessonRetired,
  lessonKept,
  instructionChanged,
  evolution,
  gate,
]);

export type EvidenceEvent = z.output<typeof evidenceEventSchema>;
export type EventOf<Type extends EvidenceEvent['type']> = Extract<EvidenceEvent, { type: Type }>;
export type GroupEvent = EventOf<'group'>;

/** An event that has yet to be given its id and time. */
export type NewEvent = {
  [Type in EvidenceEvent['type']]: Omit<EventOf<Type>, 'id' | 'at'>;
}[EvidenceEvent['type']];

export function eventsOf<Type extends EvidenceEvent['type']>(
  evidence: readonly EvidenceEvent[],
  type: Type,
): EventOf<Type>[] {
  return evidence.filter((event): event is EventOf<Type> => event.type === type);
}
