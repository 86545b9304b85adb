import * as z from 'zod';

export const FORMAT_VERSION = 1;

/** A day. Timers overflow not far beyond. */
export const LONGEST_WAIT_SECONDS = 86_400;

export const DEFAULT_TEST_TIMEOUT_SECONDS = 600;

export const RUNNERS = [
  'node',
  'mocha',
  'jest',
  'vitest',
  'pytest',
  'unittest',
  'go',
  'cargo',
  'maven',
  'junit',
  'tap',
  'exit-code',
] as const;
export type RunnerName = (typeof RUNNERS)[number];

const command = z.string().trim().min(1);
const share = z.number().min(0).max(1);
const whole = (least: number, most: number): z.ZodNumber => z.number().int().min(least).max(most);

/** People write a single string where a list is meant. */
const strings = z
  .union([z.string().transform((one) => [one]), z.array(z.string())])
  .default(() => []);

const commands = {
  /** Detected when absent. */
  command: command.optional(),
  /** How to read the command's results; detected when absent. */
  runner: z.enum(RUNNERS).optional(),
  /** A glob for the JUnit XML or TAP files that the command writes. */
  report: z.string().optional(),
  /** Runs in the slot before the tests. */
  build: command.optional(),
  /** Types or lint. It counts as one test. */
  check: command.optional(),
};

/** The keys under `tests` that decide which tests run. */
export const TEST_COMMAND_KEYS = [...z.object(commands).keyof().options, 'packages'] as const;

/** For one confined command, with all that it starts. */
const limits = z.strictObject({
  /** Half of the machine's when absent. */
  memoryMb: whole(16, 2 ** 24).optional(),
  processes: whole(8, 2 ** 22).default(1000),
  filesMb: whole(1, 2 ** 24).default(10_240),
});

const tests = z.strictObject({
  ...commands,
  /** For a monorepo: commands by package folder, run in that folder. */
  packages: z.record(z.string(), z.strictObject(commands)).default({}),
  /** Left unset here, since the default is shortened for a candidate and a chosen limit is not. */
  timeoutSeconds: z
    .number()
    .positive()
    .max(LONGEST_WAIT_SECONDS)
    .optional()
    .meta({ default: DEFAULT_TEST_TIMEOUT_SECONDS }),
  /** How many test runs may go at once. */
  parallel: whole(1, 16).default(1),
  /** Lets confined tests reach the network and local services. */
  network: z.boolean().default(false),
  /** Globs of ignored files that tests need, such as `.env`. They never reach a prompt. */
  ignoredFiles: strings,
  /** Names of further environment variables that tests need. */
  environment: strings,
  limits: limits.prefault({}),
});

const lessons = z.strictObject({
  enabled: z.boolean().default(true),
  maxWords: whole(8, 200).default(32),
  maxOperations: whole(1, 10).default(2),
  maxDomains: whole(3, 50).default(10),
  maxActive: whole(1, 500).default(100),
  perPrompt: whole(0, 50).default(5),
  trialsPerGroup: whole(0, 10).default(3),
  perSmallPrompt: whole(0, 10).default(2),
  tokenBudget: whole(0, 20_000).default(800),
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
  /** How many replies of READ and FIND a candidate may send. */
  lookups: whole(0, 20).default(4),
  temperature: z.number().min(0).max(2).default(0.7),
  /** The most tokens of repository files in the first prompt. */
  contextTokens: whole(500, 500_000).default(12_000),
  tests: tests.prefault({}),
  lessons: lessons.prefault({}),
  instructions: instructions.prefault({}),
  episodes: episodes.prefault({}),
  practice: practice.prefault({}),
});

export type Config = z.output<typeof configSchema>;
export type TestConfig = Config['tests'];
export type TestLimits = TestConfig['limits'];

export const DEFAULT_CONFIG: Config = configSchema.parse({});
