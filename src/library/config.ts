import * as z from 'zod';
import { share, whole } from '../base/settings-values';
import { FORMAT_VERSION } from '../base/store/versioned';
import { testsSchema } from '../testing/config';

const lessons = z.strictObject({
  enabled: z.boolean().default(true),
  maxWords: whole(8, 200).default(32),
  maxOperations: whole(1, 10).default(3),
  maxDomains: whole(3, 50).default(10),
  maxActive: whole(1, 500).default(100),
  perPrompt: whole(0, 50).default(10),
  trialsPerGroup: whole(0, 50).default(12),
  perSmallPrompt: whole(0, 10).default(2),
  tokenBudget: whole(0, 20_000).default(1000),
  controlShare: share.default(0.2),
  retrialShare: share.default(0.1),
});

const instructions = z.strictObject({
  enabled: z.boolean().default(true),
  population: whole(2, 20).default(7),
  temperature: z.number().positive().default(0.2),
  collapsedTemperature: z.number().positive().default(0.5),
  window: whole(1, 100).default(5),
  wideWindow: whole(1, 200).default(10),
  halveEvery: whole(1, 1000).default(5),
  evolveEvery: whole(1, 1000).default(15),
  children: whole(1, 12).default(6),
  failuresShown: whole(3, 10).default(5),
  maxWords: whole(10, 400).default(80),
  replayCapacity: whole(10, 10_000).default(1000),
  lowReward: share.default(0.3),
  lowRewardWeight: z.number().min(1).default(3),
  gateTasks: whole(10, 100).default(30),
  gateSamples: whole(1, 8).default(2),
  gateGain: z.number().min(0).default(0.1),
  gateAlpha: share.default(0.1),
  /** Evolution's tokens in daily use, as a share of those spent solving. */
  costShare: share.default(0.15),
});

const episodes = z.strictObject({
  enabled: z.boolean().default(true),
  capacity: whole(1, 100_000).default(10_000),
  /** How many later attempts are kept with an episode. */
  window: whole(0, 5).default(2),
  perPrompt: whole(0, 10).default(2),
  tokenBudget: whole(0, 20_000).default(1200),
  /** A store with fewer episodes shows none. */
  minEpisodes: whole(0, 10_000).default(5),
  /** 1 is the same situation, and 0 one that shares nothing. */
  minSimilarity: share.default(0.25),
  /** The embedding model's part in the similarity, when one is set. */
  embeddingWeight: share.default(0.7),
  /** How far each may raise an episode's rank, as a share of its similarity. */
  recencyWeight: share.default(0.1),
  rewardWeight: share.default(0.1),
  helpWeight: share.default(0.5),
  lessonWeight: share.default(0.5),
  halfLifeDays: z.number().positive().default(90),
});

const practice = z.strictObject({
  epochs: whole(1, 100).default(3),
  batchSize: whole(1, 64).default(8),
  /** Practice learns from first attempts and references, so repairs add little but cost. */
  repairs: whole(0, 10).default(0),
  /** How many validation tasks a batch's changes are tried on. 0 keeps them untried. */
  validationTasks: whole(0, 100).default(8),
  validationSamples: whole(1, 8).default(2),
  /** The level of the one-sided test for harm. */
  rollbackAlpha: share.default(0.15),
  /** An evaluation tells how many rollouts reach this pass rate. */
  goal: share.default(0.5),
});

/** `.grpo/config.json`, with every default. It never names an endpoint, a key or an agent. */
export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(FORMAT_VERSION).default(FORMAT_VERSION),
  candidates: whole(1, 16).default(4),
  repairs: whole(0, 10).default(2),
  /** One candidate's limits, over all of its attempts. A step is one model call. */
  steps: whole(1, 1000).default(60),
  minutes: whole(1, 1440).default(30),
  /** How many of its steps may do nothing but read or search. */
  lookups: whole(0, 20).optional(),
  temperature: z.number().min(0).max(2).default(0.7),
  /** The most tokens of repository files in the first prompt. */
  contextTokens: whole(500, 500_000).default(12_000),
  tests: testsSchema.prefault({}),
  lessons: lessons.prefault({}),
  instructions: instructions.prefault({}),
  episodes: episodes.prefault({}),
  practice: practice.prefault({}),
});

export type Config = z.output<typeof configSchema>;

export const DEFAULT_CONFIG: Config = configSchema.parse({});
