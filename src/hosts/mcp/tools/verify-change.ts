import * as z from 'zod';
import { Fault, messageOf } from '../../../base/fault';
import { clip } from '../../../base/text/text';
import type { Learned } from '../../../solve/runs/run';
import {
  bounded,
  learned,
  learnedIn,
  listed,
  LONGEST_MESSAGE,
  names,
  STILL_LEARNING,
  verdict,
} from '../fields';
import { defineTool, type Invocation } from '../tool';

const ids = z.array(z.string());

export const verifyChange = defineTool({
  name: 'verify_change',
  title: 'Verify Change',
  description:
    "Judges the saved changes in the working tree by running the repository's tests in a private copy, with and without them. The base's own tests and test settings decide, so editing, deleting or skipping a test cannot make a change pass. Tests that you added are run and reported too: they can fail a change, but earn nothing. Call it before you say that a change is done, and again after a fix. It needs no model, changes no file outside .grpo/, and can take as long as several test runs.",
  // It runs the repository's code, so a client must ask first.
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  input: z.strictObject({
    task: z.string().describe("What the change is meant to do, in the user's words."),
    base: z
      .string()
      .max(200)
      .optional()
      .describe(
        'The git revision to compare with; HEAD by default. For committed work, HEAD~1 or the like.',
      ),
    targets: names
      .optional()
      .describe(
        'Names of tests that fail at the base and should now pass. If left out, the failures that the task is about, or else all of them. An empty list asks only whether anything broke.',
      ),
  }),
  output: z.object({
    verdict,
    message: z.string(),
    reward: z.number().describe('From 0 to 1.'),
    targets: ids,
    fixed: ids,
    broken: ids,
    failures: z.string().describe('What the failing tests said.'),
    files: ids.describe('Those that differ from the base.'),
    protectedFiles: z
      .array(z.object({ path: z.string(), reason: z.string() }))
      .describe("Changed, but judged in the base's version."),
    addedTests: z.array(
      z.object({
        id: z.string(),
        status: z.enum(['passed', 'failed', 'skipped']),
        failsWithoutChange: z.boolean().nullable().describe('If false, it proves nothing.'),
      }),
    ),
    droppedTests: ids.describe('Tests of the base that the working tree has deleted or skips.'),
    base: z.string().describe('The commit.'),
    commands: ids,
    confined: z.boolean().describe('Whether the tests ran in a sandbox.'),
    learned,
  }),

  async run(request, invocation) {
    const { engine, host, defaults } = invocation;
    const check = await engine.verifyChange({ ...request, budget: defaults.budget }, host);
    const learning = check.recovered ? await learnOrInvite(invocation) : { learned: [], words: [] };
    const { commands, confinement } = check.suite;
    return {
      verdict: check.verdict,
      message: [clip(check.message, LONGEST_MESSAGE), ...learning.words].join(' '),
      reward: check.reward,
      targets: listed(check.targets),
      fixed: listed(check.fixed),
      broken: listed(check.broken),
      failures: check.failures,
      files: listed(check.files),
      protectedFiles: bounded(check.withheld),
      addedTests: bounded(check.addedTests),
      droppedTests: listed(check.droppedTests),
      base: check.base,
      commands: listed([...new Set(commands.map(({ command }) => command))]),
      confined: confinement.kind === 'confined',
      learned: learning.learned,
    };
  },
});

const INVITATION =
  'An earlier version of this change failed. If what made the difference is a rule of this repository that would help with other tasks, call propose_lesson with it.';

/** The reflector draws the lesson where there is a model, and otherwise the agent is asked to. */
async function learnOrInvite({
  engine,
  host,
  defaults,
  briefly,
}: Invocation): Promise<{ learned: Learned[]; words: string[] }> {
  try {
    const learning = await briefly(engine.learnFromRecovery(host, defaults.budget));
    return { learned: learnedIn(learning), words: learning ? [] : [STILL_LEARNING] };
  } catch (error) {
    if (!(error instanceof Fault && error.kind === 'no-model')) {
      const text = `Reflection failed; the verdict stands. ${messageOf(error)}`;
      host.emit({ type: 'notice', text });
    }
    return { learned: [], words: [INVITATION] };
  }
}
