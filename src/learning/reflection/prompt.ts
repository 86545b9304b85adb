import { parse } from 'jsonc-parser';
import * as z from 'zod';
import { clip, count, listSome } from '../../base/text/text';
import { bullets, fenced, paragraphs } from '../../code/fence';
import type { Config } from '../../library/config';
import { WORKFLOW, type LessonReport } from '../../library/lessons/lesson';
import type { Prompt } from '../../models/chat';
import { showFile } from '../../solve/context/render';
import type { ContextFile, TaskStatement } from '../../solve/context/context';
import type { Contrast, Version } from './contrast';
import type { Operation } from './operations';

export interface ReflectionInput {
  readonly task: string;
  readonly failures: string;
  readonly files: readonly ContextFile[];
  /** What every attempt started with, and so needs no lesson. */
  readonly given: Pick<TaskStatement, 'context' | 'testCommands'>;
  /** A practice task's own change, as a diff or a summary. */
  readonly reference?: string;
  readonly judgedBy?: readonly string[];
  readonly kind: Contrast['kind'];
  /** Best first, each with its diff or a summary of it. */
  readonly versions: readonly (Version & { readonly change: string })[];
  readonly related: readonly LessonReport[];
  readonly domains: readonly string[];
  readonly config: Config['lessons'];
}

export interface Reflection {
  readonly diagnosis?: string;
  readonly operations: readonly Operation[];
}

const QUESTIONS: Record<Contrast['kind'], string> = {
  group: 'What did the better attempts know or do that the worse ones did not?',
  repair:
    'The better attempts are repairs, made after seeing the failures. What would have let the first attempt succeed?',
  selection:
    "The repository's tests pass with all of them, but there were objections to the worse ones. What would have let those avoid the objections?",
  effort:
    'All of them pass, but some took far more steps. What did the slow ones have to find out, or try in vain, that a lesson could have told them?',
  tie: 'They did equally well. What would they have had to know to make every edit in their first step, and how much of that will be the same in the next task? And what did the developer do that they did not?',
  correction:
    'Attempt 1 is what the developer wanted, and attempt 2 what they were offered. If the difference shows a standing rule or preference of this repository, what is it? A new wish, or a change for other reasons, is no lesson.',
  fix: 'Attempt 1 is the fix that a developer of this repository made. What did they know that the others did not?',
  failure:
    'Every attempt failed. Diagnose why for the developer. Add one lesson only if the test output itself states the rule, and name in `backticks` what it names.',
};

function rules({ maxWords, maxOperations }: Config['lessons']): string {
  return `You keep a small library of lessons for one software repository. A capable coding agent reads the relevant ones before each task there, and remembers nothing else. You are shown attempts at one task, scored by the repository's tests, and you decide whether the library should change.

A lesson earns its place by making a different, later task pass, or by saving steps on it. Each step sends the whole conversation again, so even a short look costs as much as the edit, and far more than a lesson's words. Someone who has worked here for a year needs two steps: one that makes every edit and runs the tests, and one that reports. For each further step of an attempt, ask what it looked up, and whether later tasks will look that up too. Write down what that person knows, so exactly that the agent can act on it without looking. It edits by quoting text that occurs once in a file, so a file that it was not shown needs such a text, and one that will stay:
- Where a kind of change goes: the files, and the tables or functions in them, that change together, with a pattern such as \`src/plugins/<name>.py\` for a family of files.
- Where its test goes: the file, the text to add it next to, and the form and helpers of a test there.
- The exact command that runs one test, or tries a change out, where an attempt fumbled for it or ran far more than it needed.
- What is generated, and by which command. Which files are too long to read, and what to search them for.
- The helper or hook that already exists, and the convention that tests or developers hold to.

A good lesson:
- opens with the situation it applies to ("When …"), in the words that a request would use, then says what to do;
- covers a kind of task that comes up often here. This task will not come again, so it holds no line of the answer, no value from the tests, and no account of this one bug;
- names real files, functions or commands in \`backticks\`, and no line numbers. One that names nothing in this repository is refused;
- adds to what every attempt was given anyway;
- is borne out by what you are shown, and has at most ${maxWords} words. A path counts as one.

General programming advice is not a lesson, and neither is a tour of the folders or a slip that one attempt happened to make. A lesson that sends the agent to do more checking costs steps on every task. Never advise changing or skipping tests. If an attempt had a lesson and still had to search, make that lesson more exact instead of adding another. Every change lands in someone's pull request, so when in doubt, keep the library as it is.

Reply with one JSON object, with at most ${maxOperations} operations:
{
  "diagnosis": "One or two plain sentences for the developer on what went wrong. Do not refer to attempts by number.",
  "operations": [
    { "op": "add", "text": "When …", "domain": "one-word-topic" }
  ]
}

The other operations:
{ "op": "modify", "id": "…", "text": "…" } when a lesson was nearly right, or too vague to be followed
{ "op": "merge", "ids": ["…", "…"], "text": "…" } when lessons say the same thing
{ "op": "delete", "id": "…", "reason": "…" } when these attempts show a lesson to be wrong
{ "op": "keep" } when nothing should change

The domain "${WORKFLOW}" is for what nearly every task here needs, such as how to run one test: those lessons are shown whatever the task. Add "paths": ["src/area/**"] only to a rule that holds in just those files. It is then hidden unless the agent starts out there, so a lesson that says where to go has none.`;
}

export function reflectionPrompt(input: ReflectionInput): Prompt {
  const { related, domains } = input;
  const content = paragraphs(
    showGiven(input.given),
    input.files.length > 0 && '# Files, before any attempt',
    ...input.files.map(showFile),
    `# Task\n\n${input.task}`,
    input.failures && `# Failures before any attempt\n\n${fenced(input.failures)}`,
    ...input.versions.map(showVersion),
    input.reference &&
      `# What the repository's developer did, which no attempt saw\n\n${input.reference}`,
    input.judgedBy && `The tests that judged the task: ${listSome(input.judgedBy, 8)}`,
    `# Related lessons\n\n${related.length > 0 ? bullets(related.map(showLesson)) : 'None yet.'}`,
    domains.length > 0 && `Reuse a domain where one fits: ${domains.join(', ')}.`,
    QUESTIONS[input.kind],
  );
  return {
    messages: [
      { role: 'system', content: rules(input.config) },
      { role: 'user', content },
    ],
    maxTokens: 1500,
  };
}

export function secondTryMessage(objections: readonly string[]): string {
  return `${objections.join('\n')}\n\nReply again with the JSON object. Any operation that was not refused stands, and need not be repeated. Use { "op": "keep" } if no good lesson remains.`;
}

const LONGEST_GUIDE = 6000;

function showGiven({ context, testCommands }: ReflectionInput['given']): string {
  const commands = [...(testCommands?.all ?? []), ...(testCommands?.one ? [testCommands.one] : [])];
  const paths = context.files.map(({ path }) => path);
  return paragraphs(
    '# What every attempt was given',
    ...context.guides.map(({ path, text }) => `${path}\n${fenced(clip(text, LONGEST_GUIDE))}`),
    commands.length > 0 && `Commands that run tests:\n${fenced(commands.join('\n'), 'sh')}`,
    `The task, and all or part of: ${listSome(paths, 20) || 'no file'}`,
  );
}

function showVersion(version: ReflectionInput['versions'][number], index: number): string {
  const { reward, advantage, change, failures, objection, lessons, effort, trajectory } = version;
  return paragraphs(
    `# Attempt ${index + 1}: reward ${reward.toFixed(2)}, advantage ${advantage.toFixed(2)}`,
    lessons.length > 0 && `It was given the lessons: ${lessons.join(', ')}`,
    effort && `It took ${count(effort.steps, 'step')} and ${count(effort.tokens, 'token')}.`,
    trajectory && fenced(trajectory),
    change || 'It made no usable change.',
    failures ? `Result:\n${fenced(failures)}` : 'Result: the tests pass.',
    objection && `Against it:\n${fenced(objection)}`,
  );
}

function showLesson({ id, text, status, standing, uses }: LessonReport): string {
  const record = uses === 0 ? 'no attempt has had it yet' : standing;
  const state = status === 'retired' ? 'retired, do not add it again' : `${status}, ${record}`;
  return `${id} (${state}): ${text}`;
}

const list = z.union([z.string().transform((one) => [one]), z.array(z.string())]);

const proposed = z.object({
  op: z.string().trim().toLowerCase(),
  text: z.string().nullish(),
  domain: z.string().nullish(),
  paths: list.nullish(),
  id: list.nullish(),
  ids: list.nullish(),
  reason: z.string().nullish(),
});

const answer = z.object({ diagnosis: z.string().nullish(), operations: z.array(z.unknown()) });

/** `undefined` when the reply holds neither the JSON object nor a `LESSON:` line. */
export function parseReflection(reply: string): Reflection | undefined {
  const found = findAnswer(reply);
  if (found) {
    const operations = found.operations.map(operationsIn);
    if (operations.length > 0 && operations.every((one) => one === undefined)) return undefined;
    return {
      diagnosis: found.diagnosis?.trim() || undefined,
      operations: operations.flatMap((one) => one ?? []),
    };
  }

  // The text may stand on the line after its label.
  const lines = [...reply.matchAll(/^[ \t*#>-]*LESSON\**:\**\s*(\S.*)$/gim)];
  const operations = lines.map(([, text = '']): Operation => ({
    op: 'add',
    draft: { text, paths: [] },
  }));
  return operations.length > 0 ? { operations } : undefined;
}

/** The last such object, since a model may think aloud with drafts first. */
function findAnswer(reply: string): z.output<typeof answer> | undefined {
  const starts = [...reply.matchAll(/\{(?=\s*")/g)].map(({ index }) => index).slice(-50);
  return starts
    .map((start) => answer.safeParse(parse(reply.slice(start), [], { allowTrailingComma: true })))
    .findLast((parsed) => parsed.success)?.data;
}

/** None for `keep`, and `undefined` for what is no operation at all. */
function operationsIn(value: unknown): Operation[] | undefined {
  const parsed = proposed.safeParse(value).data;
  if (!parsed) return undefined;
  const { op, text, domain, paths, reason } = parsed;
  const ids = [...new Set([...(parsed.id ?? []), ...(parsed.ids ?? [])])];
  const draft = text && { text, domain: domain ?? undefined, paths: paths ?? [] };

  if (op === 'keep') return [];
  if (op === 'add' && draft) return [{ op, draft }];
  if ((op === 'modify' || op === 'merge') && draft && ids.length > 0) return [{ op, ids, draft }];
  if (op === 'delete' && ids.length > 0) return ids.map((id) => ({ op, id, reason: reason ?? '' }));
  return undefined;
}
