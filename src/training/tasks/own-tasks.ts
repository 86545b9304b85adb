/** The tasks that people write, one JSON object a line. */
import * as z from 'zod';
import { shortHash } from '../../base/hash';
import { FORMAT_VERSION } from '../../base/store/versioned';
import { nearestKey } from '../../base/text/nearest-key';
import { withLineFeeds, type Flaw, type Reading } from '../../base/text/saved-text';
import { SPLITS } from './task';

export const OWN_TASKS_FILE = '.grpo/tasks.jsonl';

const text = (what: string): z.ZodString =>
  z.string(`must be ${what}`).regex(/\S/, `must be ${what}`);

const EDITS = 'must be a list of { "path", "find", "replace" }';
const lineSchema = z.object({
  version: z
    .literal(FORMAT_VERSION, `must be ${FORMAT_VERSION} for this release of GRPO Lessons`)
    .optional(),
  request: text('the task in words'),
  targets: z
    .array(text("a test's name"), 'must be a list of test names')
    .min(1, 'must name a test')
    .optional(),
  setup: z
    .array(
      z.object(
        {
          path: text("a file's path"),
          find: text('the text to replace').transform(withLineFeeds),
          replace: z.string('must be text').transform(withLineFeeds),
        },
        EDITS,
      ),
      EDITS,
    )
    .min(1, EDITS)
    .optional(),
  commit: z
    .string("must be a commit's hash")
    .regex(/^[0-9a-f]{7,64}$/, "must be a commit's hash")
    .optional(),
  split: z.enum(SPLITS, 'must be "train", "validation" or "sealed"').optional(),
});

export type OwnTask = z.infer<typeof lineSchema> & { readonly id: string; readonly line: number };

/** The tasks of the sound lines, and an error for each other line. */
export function parseOwnTasks(file: string): Reading<OwnTask[]> {
  const tasks: OwnTask[] = [];
  const flaws: Flaw[] = [];

  for (const [index, json] of file.split('\n').entries()) {
    if (json.trim() === '') continue;
    const line = index + 1;
    const task = parseLine(json);
    if (typeof task === 'string') {
      flaws.push({ line, severity: 'error', message: task });
      continue;
    }
    const twin = tasks.find(({ id }) => id === task.id);
    const message = twin && `This repeats line ${twin.line}. Remove it.`;
    if (message) flaws.push({ line, severity: 'error', message });
    else tasks.push({ ...task, line });
  }
  return { value: tasks, flaws };
}

/** The task, or what is wrong with it. */
function parseLine(json: string): Omit<OwnTask, 'line'> | string {
  const value = objectIn(json);
  if (!value) return 'This is no JSON object. Write each task as one object, on one line.';

  const known = Object.keys(lineSchema.shape);
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown !== undefined) {
    const meant = nearestKey(unknown, known);
    const fix = meant ? `Did you mean "${meant}"?` : `The keys are ${known.join(', ')}.`;
    return `A task has no key ${JSON.stringify(unknown)}. ${fix}`;
  }

  const { data: task, error } = lineSchema.safeParse(value);
  if (!task) return `"${error.issues[0]?.path.join('.')}" ${error.issues[0]?.message}.`;
  if (task.setup && task.commit) return 'A task has "setup" or "commit", not both. Remove one.';
  if (!task.setup && !task.commit && !task.targets) {
    return 'Nothing says what fails. Add "setup", "commit", or "targets" that fail now.';
  }
  const content = JSON.stringify([task.request, task.targets, task.setup, task.commit]);
  return { ...task, id: `user-${shortHash(content, 8)}` };
}

function objectIn(json: string): object | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
