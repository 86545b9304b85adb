/** Follows one run of an agent: its transcript, its steps as they happen, and its closing words. */
import * as z from 'zod';
import { clip, estimateTokens, startOf } from '../../../base/text/text';
import type { AgentOptions } from '../../../models/agent';
import { cappedOutput } from '../../../workspace/process/output';
import type { Heard, Tokens } from './presets/preset';

export interface Journal {
  note(heard: Heard): void;
  close(): Followed;
}

export interface Followed {
  readonly output: string;
  /** 0 for an agent whose output does not show them. */
  readonly steps: number;
  /** What its model said after its last call. */
  readonly summary?: string;
  /** The least that it can have used: each step reads the prompt, and all that came since. */
  readonly floor: Pick<Tokens, 'input' | 'output'>;
}

const LONGEST_INPUT = 400;
const LONGEST_RESULT = 1000;

/** The arguments that say what a call is about, by each agent's name for them. */
const SUBJECTS = ['command', 'pattern', 'file_path', 'filePath', 'path', 'url', 'description'];

export function openJournal(
  prompt: string,
  options: Pick<AgentOptions, 'onStep' | 'onCall'> & { readonly mask: (text: string) => string },
): Journal {
  const { mask, onStep, onCall } = options;
  const transcript = cappedOutput();
  const write = (text: string): void => transcript.write(Buffer.from(`${text}\n`));
  const underWay = new Map<string, ReturnType<NonNullable<typeof onCall>> | undefined>();
  const replies = new Set<string>();
  const tokens = { input: 0, output: 0, context: estimateTokens(prompt) };
  let steps = 0;
  let isBetweenSteps = true;
  let words = '';

  /** Where an agent does not tell its replies apart, a step is what follows a result. */
  function countReply(text: string, reply: string | undefined): void {
    if (reply === undefined ? isBetweenSteps : !replies.has(reply)) {
      flushWords();
      steps++;
      tokens.input += tokens.context;
      onStep?.();
    }
    if (reply !== undefined) replies.add(reply);
    isBetweenSteps = false;
    tokens.output += estimateTokens(text);
    tokens.context += estimateTokens(text);
  }

  function flushWords(): void {
    if (words.trim()) write(words.trim());
    words = '';
  }

  function note(heard: Heard): void {
    switch (heard.kind) {
      case 'line':
        return write(heard.text);
      case 'words':
        countReply(heard.text, heard.reply);
        words += heard.text;
        return;
      case 'call': {
        const input = JSON.stringify(heard.input ?? {});
        countReply(input, heard.reply);
        flushWords();
        // Masked before it is cut, since half of a key would not be known for one.
        write(`> ${heard.tool} ${clip(mask(input), LONGEST_INPUT)}`);
        const subject = mask(subjectOf(heard.input));
        underWay.set(heard.id, onCall?.({ tool: startOf(heard.tool, 40), subject }));
        return;
      }
      case 'result':
        flushWords();
        if (heard.output.trim()) write(clip(mask(heard.output).trimEnd(), LONGEST_RESULT));
        tokens.context += estimateTokens(heard.output);
        isBetweenSteps = true;
        underWay.get(heard.id)?.({ result: heard.failed ? 'failed' : '', failed: heard.failed });
        underWay.delete(heard.id);
    }
  }

  function close(): Followed {
    const summary = mask(words).trim() || undefined;
    flushWords();
    for (const end of underWay.values()) end?.({ result: 'stopped', failed: true });
    const output = mask(transcript.text());
    const floor = steps > 0 ? tokens : { input: tokens.context, output: estimateTokens(output) };
    return { output, steps, summary, floor };
  }

  return { note, close };
}

function subjectOf(input: unknown): string {
  const fields = z.record(z.string(), z.unknown()).catch({}).parse(input);
  return SUBJECTS.map((name) => fields[name]).find((value) => typeof value === 'string') ?? '';
}
