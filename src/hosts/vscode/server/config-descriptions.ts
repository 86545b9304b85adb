/** What the editor says of each key in `.grpo/config.json`. The compiler asks for a line for each. */
import type { Config } from '../../../library/config';
import type { TestConfig } from '../../../testing/config';

/** A section has a line of its own, and one for each of its keys. */
type Descriptions<Section> = {
  readonly [Key in keyof Section]-?: Section[Key] extends readonly unknown[]
    ? string
    : Section[Key] extends object
      ? { readonly about: string; readonly keys: Descriptions<Entry<Section[Key]>> }
      : string;
};

/** Where the keys are the user's own, it is their values that are described. */
type Entry<Section> = string extends keyof Section ? Section[keyof Section] : Section;

const COMMANDS: Descriptions<TestConfig['packages'][string]> = {
  command: 'The command that runs the tests. Detected when absent.',
  runner: "How to read the command's results. Detected when absent.",
  report: 'A glob for the JUnit XML or TAP files that the command writes.',
  build: 'A command that runs before the tests. If it fails, they do not run.',
  check: 'A command for types or lint. It counts as one test.',
};

const TESTS: Descriptions<TestConfig> = {
  ...COMMANDS,
  packages: {
    about: 'For a monorepo: commands by folder, each run in its folder.',
    keys: COMMANDS,
  },
  timeoutSeconds: 'How long one test run may take.',
  lint: "Whether patches are held to the repository's own linters, formatters and type checkers.",
  parallel: 'How many test runs may go at once.',
  network: 'Lets confined tests reach the network and local services.',
  ignoredFiles: 'Globs of ignored files that tests need, such as .env. They never reach a prompt.',
  environment: 'Names of further environment variables that tests need.',
  limits: {
    about: 'What one confined command may use, with all that it starts.',
    keys: {
      memoryMb: "Megabytes of memory. Half of the machine's when absent.",
      processes: 'How many processes it may run at once.',
      filesMb: 'Megabytes of files that it may write, temporary ones included.',
    },
  },
};

const LESSONS: Descriptions<Config['lessons']> = {
  enabled: 'Whether lessons are learned and given to candidates.',
  maxWords: 'The most words in a lesson that the model writes.',
  maxOperations: 'How many changes to the library one group may make.',
  maxDomains: 'Past this many domains, a new lesson joins a like one or none.',
  maxActive: 'The most lessons that are not retired.',
  perPrompt: 'The most approved and proven lessons in a prompt.',
  trialsPerGroup: 'The most lessons on trial in a group, beside the approved and proven ones.',
  perSmallPrompt: 'The most lessons of any kind in the prompt of a small model.',
  tokenBudget: 'The most tokens that the lessons in a prompt take.',
  controlShare: 'The share of groups in which one candidate gets nothing learned, as a control.',
  retrialShare: 'The share of groups in which a proven lesson is tried again.',
};

const INSTRUCTIONS: Descriptions<Config['instructions']> = {
  enabled: 'Whether instructions are sampled and evolved.',
  population: 'Past this many instructions, the weakest is dropped.',
  temperature: 'Of the softmax that turns weights into shares of candidates.',
  collapsedTemperature: 'The temperature while one instruction takes nearly every sample.',
  window: 'How many recent steps make up a weight. A step is one scored group.',
  wideWindow: 'The window when rewards spread widely.',
  halveEvery: 'Steps between droppings of the weaker half.',
  evolveEvery: 'Steps between evolutions.',
  children: 'How many children are written at one evolution.',
  failuresShown: 'The most failures that the model sees when it writes children.',
  maxWords: 'The most words in a child.',
  replayCapacity: 'How many failures are kept in .grpo/local/ to evolve from.',
  lowReward: 'A kept failure with a reward under this is drawn more often.',
  lowRewardWeight: 'How many times more often it is drawn.',
  gateTasks: 'How many held-out tasks a child is compared with its parent on.',
  gateSamples: 'Candidates for each of those tasks.',
  gateGain: 'The relative gain over its parent that a child needs.',
  gateAlpha: 'The level of the test that a child must pass.',
  costShare: "Evolution's tokens in daily use, as a share of those spent solving.",
};

const EPISODES: Descriptions<Config['episodes']> = {
  enabled: 'Whether episodes are kept and shown.',
  capacity: 'The most episodes kept.',
  window: 'How many later attempts are kept with an episode.',
  perPrompt: 'The most episodes shown at one step.',
  tokenBudget: 'The most tokens that they take.',
  minEpisodes: 'A store with fewer episodes shows none.',
  minSimilarity: 'The least similarity to be shown. 1 is the same situation, and 0 shares nothing.',
  embeddingWeight: "The embedding model's part in the similarity, when one is set.",
  recencyWeight: "How far recency raises an episode's rank, as a share of its similarity.",
  rewardWeight: "How far its reward raises an episode's rank.",
  helpWeight: "How far having helped before raises or lowers an episode's rank.",
  lessonWeight: 'How far a chosen lesson promotes the episodes that it came from.',
  halfLifeDays: 'The age at which recency counts half.',
};

const PRACTICE: Descriptions<Config['practice']> = {
  epochs: 'How many times practice goes through the training tasks.',
  batchSize: 'How many tasks are played before the library changes.',
  repairs: 'How often a candidate may repair a failed attempt in practice.',
  validationTasks:
    "How many validation tasks a batch's changes are tried on. 0 keeps them untried.",
  validationSamples: 'Candidates for each of those tasks.',
  rollbackAlpha: "The level of the one-sided test for harm, which rolls a batch's changes back.",
  goal: 'An evaluation tells how many rollouts reach this pass rate.',
};

export const CONFIG_DESCRIPTIONS: Descriptions<Config> = {
  $schema: 'For other editors. VS Code needs none.',
  version: 'The version of this format.',
  candidates: 'How many candidates try each task.',
  repairs: 'How often a candidate may repair a failed attempt.',
  steps: 'How many model calls a candidate may make, repairs included.',
  minutes: 'How long a candidate may work, repairs included.',
  lookups: 'How many steps of a candidate may do nothing but read or search.',
  temperature: 'The sampling temperature of candidates.',
  contextTokens: 'The most tokens of repository files in the first prompt.',
  tests: { about: 'How this repository is tested.', keys: TESTS },
  lessons: { about: 'Short advice for this repository.', keys: LESSONS },
  instructions: { about: 'General ways of working, which compete.', keys: INSTRUCTIONS },
  episodes: { about: 'Past situations, recalled when a like one comes up.', keys: EPISODES },
  practice: { about: 'Learning from practice tasks, and measuring the gain.', keys: PRACTICE },
};
