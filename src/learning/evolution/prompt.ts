import { clip } from '../../base/text/text';
import { bullets, fenced, paragraphs } from '../../code/fence';
import type { Config } from '../../library/config';
import type { Prompt } from '../../models/chat';
import type { Failure } from './replay-buffer';

export interface EvolutionInput {
  readonly parent: string;
  readonly failures: readonly Failure[];
  /** Wordings that are in the population, or were tried and rejected. */
  readonly known: readonly string[];
  /** The population has lost its variety. */
  readonly collapsed: boolean;
  readonly config: Config['instructions'];
  readonly window: number;
}

const DIAGNOSIS_TOKENS = 1000;

export function evolutionPrompt(input: EvolutionInput): Prompt {
  const { parent, failures, known, collapsed, config, window } = input;
  // In characters, for each of a failure's five parts: about a third of the window in all.
  const room = window / (5 * failures.length);
  const rules = `You improve the instruction that tells a coding model how to work. The model is given a task and some likely files. In each step it reads, searches, edits, or runs commands and tests, and can do several of those at once. Each step sends the whole conversation again, so steps and long outputs are what cost.

You are shown one instruction and some first attempts that fell short, under it or under another: they failed, or passed with a fault that a reviewer would object to, or took more steps than they needed. Where the task was solved, the change that passed follows. Diagnose the habits behind that: what would have led to a sound change, in fewer steps? Then write ${config.children} new instructions, each with a different remedy. One of them will be given in place of the present one, and is judged by passing, by objections and by effort.

An instruction:
- is a way of working that holds for any task in this repository. It may name a file that many tasks here should consult, but it quotes no fix;
- says what to do or check, concretely, in at most ${config.maxWords} words;
- says nothing about the reply's format, and never advises changing or skipping tests.

Write your diagnosis in one paragraph, then each instruction as <instruction>…</instruction>.`;

  const content = paragraphs(
    `# The instruction to improve\n\n${parent}`,
    ...failures.map(({ task, diff, failures: output, fix, sent, trajectory, quicker }, index) =>
      paragraphs(
        `# Failure ${index + 1}\n\nTask: ${clip(task.request, 400)}`,
        sent && `It was shown: ${sent.join(', ')}`,
        trajectory && `Its steps:\n${fenced(clip(trajectory, room))}`,
        diff ? fenced(clip(diff, room), 'diff') : 'It made no usable change.',
        fenced(clip(output, room)),
        quicker && `The quicker one's steps:\n${fenced(clip(quicker, room))}`,
        fix && `This passed:\n${fenced(clip(fix, room), 'diff')}`,
      ),
    ),
    known.length > 0 && `# Already tried; do not repeat these\n\n${bullets(known)}`,
    collapsed &&
      'The instructions in use have grown alike, so depart further than you otherwise would.',
  );
  return {
    messages: [
      { role: 'system', content: rules },
      { role: 'user', content },
    ],
    maxTokens: DIAGNOSIS_TOKENS + config.children * config.maxWords * 2,
  };
}

/** A last tag may be left open, unless the reply was cut off. */
export function parseInstructions({ text, cutOff }: { text: string; cutOff: boolean }): string[] {
  const parts = text.split(/<instruction>/i).slice(1);
  return parts
    .filter(
      (part, index) => /<\/instruction>/i.test(part) || (!cutOff && index === parts.length - 1),
    )
    .map((part) => (part.split(/<\/instruction>/i)[0] ?? '').trim().replace(/\s+/g, ' '))
    .filter(Boolean);
}
