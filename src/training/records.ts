/** What training and evaluation keep in `.grpo/local/` as they go, and what a shard hands over. */
import * as z from 'zod';
import { pendingSchema } from './pending';

const share = z.number().min(0).max(1);
const amount = z.number().int().min(0);

const usage = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedTokens: z.number().optional(),
  estimated: z.boolean(),
  cost: z.number().nullable(),
});

const common = {
  startedAt: z.string(),
  seed: z.number(),
  model: z.string(),
  candidates: amount.min(1),
  repairs: amount,
  shard: z.object({ index: amount, of: amount }).optional(),
  usage,
  /** Which cap stopped it last, as a sentence. Resuming clears it. */
  stoppedByCap: z.string().optional(),
};

const learned = z.object({
  op: z.enum(['add', 'modify', 'merge', 'delete', 'propose']),
  id: z.string(),
  text: z.string(),
});

const step = z.object({
  step: amount,
  epoch: amount,
  tasks: amount,
  rollouts: amount,
  meanReward: share,
  bestReward: share,
  passRate: share,
  librarySize: amount,
  learned: z.array(learned).readonly(),
  validationGain: z.number().nullable(),
  rolledBack: z.boolean(),
  usage,
});

const rewards = z.object({ first: z.array(share), final: z.array(share) });

const bytes: z.ZodType<Uint8Array | null> = z.instanceof(Uint8Array).nullable();
const version = z.object({
  patch: z.array(z.object({ path: z.string(), before: bytes, after: bytes })).readonly(),
  reward: share,
  advantage: z.number(),
  failures: z.string(),
  objection: z.string().optional(),
  lessons: z.array(z.string()).readonly(),
  effort: z.object({ steps: z.number(), tokens: z.number() }).optional(),
  trajectory: z.string().optional(),
});

/** A group that has been played, and waits for its reflection. */
const unreflected = z.object({
  task: z.string(),
  run: z.string(),
  contrast: z.object({
    kind: z.enum(['group', 'repair', 'selection', 'effort', 'tie', 'fix', 'correction', 'failure']),
    versions: z.array(version).readonly(),
  }),
});

const outcome = step.pick({ learned: true, validationGain: true, rolledBack: true });

/** The batch under way. */
const batchWork = z.object({
  /** By task. Both lists are empty for one that could not be played. */
  groups: z.record(z.string(), rewards),
  unreflected: unreflected.optional(),
  proposed: pendingSchema,
  consolidated: z.boolean(),
  /** By validation task; `null` where the proposals change nothing. */
  gains: z.record(z.string(), z.number().nullable()),
  /** Set once the proposals are written or rolled back. */
  outcome: outcome.optional(),
});

const trainingRecordSchema = z.object({
  kind: z.literal('training'),
  ...common,
  /** The options that were given, as text. Others do not resume it. */
  options: z.string(),
  evolves: z.boolean(),
  batches: z.array(z.object({ epoch: amount, tasks: z.array(z.string()).readonly() })),
  steps: z.array(step),
  current: batchWork,
  /** The wordings that were rolled back, so that a later epoch does not bring them again. */
  rolledBack: z.array(z.string()),
  /** All that a shard has learned. */
  held: pendingSchema,
  /** What joined shards did that their joined steps do not show. */
  remarks: z.array(z.string()).optional(),
});

/** One arm on one task. */
const armScore = z.object({
  /** How many first attempts solved it. */
  passed: amount,
  /** Whether the group's winner did. */
  chosen: z.boolean(),
  /** Of all its candidates together. Older records have only the tokens. */
  tokens: z.number(),
  steps: z.number().optional(),
  cost: z.number().optional(),
  /** The arm that played its candidates: itself, or an earlier one that was given the same. */
  playedBy: z.string(),
});

const evaluationRecordSchema = z.object({
  kind: z.literal('evaluation'),
  ...common,
  /** A hash of the lessons that were measured. */
  lessons: z.string(),
  /** A hash of all that is compared: those, the instruction, the model, the arms and the settings. */
  subject: z.string(),
  arms: z.array(z.string()).min(2),
  goal: share,
  tasks: z.array(z.string()),
  /** By task and arm; `null` for a task that could not be played. */
  scores: z.record(z.string(), z.record(z.string(), armScore).nullable()),
  missingShards: z.array(amount).default([]),
});

const ruleIds = z.array(z.string()).readonly();

/** One candidate of an audit. */
const auditRollout = z.object({
  place: amount,
  arm: z.enum(['whole', 'none', 'half']),
  /** The rules that it was given. */
  rules: ruleIds,
  passed: z.boolean(),
  steps: amount,
  tokens: z.number(),
  cost: z.number().nullable(),
  /** The rules that its task or its work touched on, whether or not it had them. */
  exercised: ruleIds,
});

const auditRecordSchema = z.object({
  kind: z.literal('audit'),
  ...common,
  ruleFile: z.string(),
  /** A hash of all that is compared: the rules, the model and the settings. */
  subject: z.string(),
  rules: z.array(
    z.object({
      id: z.string(),
      line: amount,
      lastLine: amount,
      text: z.string(),
      promptTokens: amount,
      /** What it names that the repository has lost, as a sentence. */
      stale: z.string().optional(),
    }),
  ),
  tasks: z.array(z.string()),
  /** By task; `null` for one that could not be played. */
  rollouts: z.record(z.string(), z.array(auditRollout).nullable()),
  /** Caveats that were known from the start. */
  remarks: z.array(z.string()),
  missingShards: z.array(amount),
});

export const practiceRecordSchema = z.discriminatedUnion('kind', [
  trainingRecordSchema,
  evaluationRecordSchema,
  auditRecordSchema,
]);

export type TrainingRecord = z.output<typeof trainingRecordSchema>;
export type BatchWork = TrainingRecord['current'];
export type Rewards = z.output<typeof rewards>;
export type Unreflected = z.output<typeof unreflected>;
export type BatchResult = z.output<typeof outcome>;
export type EvaluationRecord = z.output<typeof evaluationRecordSchema>;
export type ArmScore = z.output<typeof armScore>;
export type AuditRecord = z.output<typeof auditRecordSchema>;
export type AuditRollout = z.output<typeof auditRollout>;
export type PracticeRecord = TrainingRecord | EvaluationRecord | AuditRecord;
