import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { LONGEST_WAIT_SECONDS, whole } from '../base/settings-values';
import { limitsSchema } from '../workspace/process/limits';
import type { SlotOptions } from '../workspace/slots/slot';
import { RUNNERS } from './runners/runners';

export const DEFAULT_TEST_TIMEOUT_SECONDS = 600;

const command = z.string().trim().min(1);

/** People write a single string where a list is meant. */
const strings = z
  .union([z.string().transform((one) => [one]), z.array(z.string())])
  .default(() => []);

const commands = {
  /** Detected when absent. */
  command: command.optional(),
  /** How to read the command's results; detected when absent. */
  runner: z.enum(RUNNERS.map(({ name }) => name)).optional(),
  /** A glob for the JUnit XML or TAP files that the command writes. */
  report: z.string().optional(),
  /** Runs in the slot before the tests. */
  build: command.optional(),
  /** Types or lint. It counts as one test. */
  check: command.optional(),
};

export const testsSchema = z.strictObject({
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
  /** Holds patches to the linters, formatters and type checkers that the repository has set up. */
  lint: z.boolean().default(true),
  /** How many test runs may go at once. */
  parallel: whole(1, 16).default(1),
  /** Lets confined tests reach the network and local services. */
  network: z.boolean().default(false),
  /** Globs of ignored files that tests need, such as `.env`. They never reach a prompt. */
  ignoredFiles: strings,
  /** Names of further environment variables that tests need. */
  environment: strings,
  limits: limitsSchema.prefault({}),
});

export type TestConfig = z.output<typeof testsSchema>;

export type SuiteConfig = TestConfig & Pick<SlotOptions, 'hidesAnswers' | 'replay'>;

export function runsSameTests(one: TestConfig, other: TestConfig): boolean {
  const keys = [...z.object(commands).keyof().options, 'packages'] as const;
  return keys.every((key) => isDeepStrictEqual(one[key], other[key]));
}
