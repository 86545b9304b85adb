/**
 * The reflection prompt for a small model: worked examples, one question, and a reply started with
 * "When". Code has already found the name that matters; the model only has to say when to use it.
 */
import { addedIn } from '../../base/patch';
import { clip } from '../../base/text/text';
import { fenced, paragraphs } from '../../code/fence';
import type { Failure } from '../../learning/evolution/replay-buffer';
import type { Message, Prompt } from '../../models/chat';

/** A small model writes one child a call, about one failure, into a reply that we start. */
export function smallEvolutionPrompt(parent: string, failure: Failure): Prompt {
  const [wrote, passed] = [failure.diff, failure.fix ?? ''].map((diff) =>
    clip(addedIn(diff).join('\n'), 400),
  );
  const content = paragraphs(
    `A programmer was told: "${parent}"`,
    wrote && `They wrote:\n${fenced(wrote)}`,
    `It failed:\n${clip(failure.failures, 400)}`,
    passed && `This passed:\n${fenced(passed)}`,
    'Write one sentence of advice that would prevent mistakes of this kind in any task of this project.',
  );
  return {
    messages: [{ role: 'user', content }],
    start: '<instruction>Before you write the code,',
    stop: ['</instruction>', '\n'],
    maxTokens: 80,
  };
}

export interface SmallReflectionInput {
  readonly failed: string;
  readonly failure: string;
  /** Absent when nothing passed. */
  readonly passed?: string;
  readonly name: string;
}

const EXAMPLES: readonly (SmallReflectionInput & { readonly lesson: string })[] = [
  {
    failed: 'saved_at = datetime.now()',
    failure: 'AssertionError: the time must come from clock()',
    passed: 'saved_at = clock()',
    name: 'clock',
    lesson: 'When code needs the current time, call `clock()` instead of `datetime.now()`.',
  },
  {
    failed: 'if (!user) return null;',
    failure: 'Expected NOT_FOUND but got null',
    passed: 'if (!user) return NOT_FOUND;',
    name: 'NOT_FOUND',
    lesson: 'When a lookup finds nothing, return `NOT_FOUND` instead of `null`.',
  },
];

export function smallReflectionPrompt(input: SmallReflectionInput): Prompt {
  const examples = EXAMPLES.flatMap((example): Message[] => [
    { role: 'user', content: question(example) },
    { role: 'assistant', content: example.lesson },
  ]);
  return {
    messages: [
      { role: 'system', content: 'You write one-sentence rules for the programmers of a project.' },
      ...examples,
      { role: 'user', content: question(input) },
    ],
    start: 'When',
    stop: ['\n'],
    maxTokens: 64,
  };
}

function question({ failed, failure, passed, name }: SmallReflectionInput): string {
  return paragraphs(
    `This code failed:\n${fenced(failed)}\n${failure}`,
    passed && `This code passed:\n${fenced(passed)}`,
    `Write a general rule that says when to use \`${name}\`, and instead of what.`,
  );
}

/** Its first sentence. What follows tends to wander. */
export function parseSmallReflection(reply: string): string {
  return reply.trim().split(/(?<=\.)\s+(?=[A-Z])/)[0] ?? '';
}
