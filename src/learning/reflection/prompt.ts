import { parse } from 'jsonc-parser';
import * as z from 'zod';
import { bullets, fenced, paragraphs } from '../../code/fence';
import type { Config } from '../../library/config';
import type { LessonReport } from '../../library/lessons/lesson';
import type { Prompt } from '../../models/chat';
import { showFile } from '../../solve/context/render';
import type { ContextFile } from '../../solve/context/context';
import type { Contrast, Version } from './contrast';
import type { Operation } from './operations';

export interface ReflectionInput {
  readonly task: string;
  readonly failures: string;
  readonly files: readonly ContextFile[];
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
  correction:
    'Attempt 1 is what the developer wanted, and attempt 2 what they were offered. If the difference shows a standing rule or preference of this repository, what is it? A new wish, or a change for other reasons, is no lesson.',
  fix: 'Attempt 1 is the fix that a developer of this repository made. What did they know that the others did not?',
  failure:
    'Every attempt failed. Diagnose why for the developer. Add one lesson only if the test output itself states the rule, and name in `backticks` what it names.',
};

function rules({ maxWords, maxOperations }: Config['lessons']): string {
  return `You keep a small library of lessons for one software repository. A coding model reads the relevant ones before each task there. You are shown attempts at one task, scored by the repository's tests, and you decide whether the library should change.

A good lesson:
- opens with the situation it applies to ("When …"), then says what to do;
- is a fact about this repository that a capable newcomer would not guess: a convention, a helper to use, an invariant, a place that must change too;
- will help with other tasks, so it holds no line of this task's answer and no value from its tests;
- puts the names of real functions, types and files in \`backticks\`;
- is borne out by what you are shown, and has at most ${maxWords} words.

General programming advice is not a lesson, and neither is a slip that one attempt happened to make. Never advise changing or skipping tests. Every change lands in someone's pull request, so when in doubt, keep the library as it is.

Reply with one JSON object, with at most ${maxOperations} operations:
{
  "diagnosis": "One or two plain sentences for the developer on what went wrong. Do not refer to attempts by number.",
  "operations": [
    { "op": "add", "text": "When …", "domain": "one-word-topic", "paths": ["src/area/**"] }
  ]
}

The other operations:
{ "op": "modify", "id": "…", "text": "…" } when a lesson was nearly right, or too vague to be followed
{ "op": "merge", "ids": ["…", "…"], "text": "…" } when lessons say the same thing
{ "op": "delete", "id": "…", "reason": "…" } when these attempts show a lesson to be wrong
{ "op": "keep" } when nothing should change

Give "paths" only for a lesson that holds in just that part of the repository.`;
}

export function reflectionPrompt(input: ReflectionInput): Prompt {
  const { related, domains } = input;
  const content = paragraphs(
    input.files.length > 0 && '# Files, before any attempt',
    ...input.files.map(showFile),
    `# Task\n\n${input.task}`,
    input.failures && `# Failures before any attempt\n\n${fenced(input.failures)}`,
    ...input.versions.map(showVersion),
    `# Related lessons\n\n${related.length > 0 ? bullets(related.map(showLesson)) : 'None yet.'}`,
    domains.length > 0 && `Reuse a domain where one fits: ${domains.join(', ')}.`,
    QUESTIONS[input.kind],
  );
  return {
    messages: [
      { role: 'system', content: rules(input.config) },
      { role: 'user', content },
    ],
    maxTokens: 1000,
  };
}

export function secondTryMessage(objections: readonly string[]): string {
  return `${objections.join('\n')}\n\nReply again with the JSON object. Use { "op": "keep" } if no good lesson remains.`;
}

function showVersion(version: ReflectionInput['versions'][number], index: number): string {
  const { reward, advantage, change, failures, objection, lessons } = version;
  return paragraphs(
    `# Attempt ${index + 1}: reward ${reward.toFixed(2)}, advantage ${advantage.toFixed(2)}`,
    lessons.length > 0 && `It was given the lessons: ${lessons.join(', ')}`,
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
