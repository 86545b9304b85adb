import * as z from 'zod';
import { clip } from '../../../base/text/text';
import { paragraphs } from '../../../code/fence';
import type { Tool } from './tool';

const USUAL_SECONDS = 120;
const LONGEST_SECONDS = 600;
const MOST_LEFT_OUT = 5;

const input = z.object({
  command: z.string().min(1),
  timeout_seconds: z.number().positive().optional().describe(`Default ${USUAL_SECONDS}.`),
});

export const bash: Tool<z.infer<typeof input>> = {
  name: 'bash',
  description:
    "Runs a command at the repository's root, with its dependencies and no network. " +
    'Each call is a new shell with no input, and whatever it leaves running is ended. Files persist. ' +
    'What it changes in the repository becomes part of your patch, so keep scratch files in ${TMPDIR:-/tmp}.',
  input,
  state: 'running',
  needsShell: true,
  subject: ({ command }) => command,

  async use({ command, timeout_seconds = USUAL_SECONDS }, { shell, patch, room, signal }) {
    if (!shell) throw new Error('bash was offered to a candidate without a shell.');
    const seconds = Math.min(timeout_seconds, LONGEST_SECONDS);
    const ran = await shell.run({ line: command, patch, timeoutMs: seconds * 1000, signal });

    const failed = ran.exitCode !== 0;
    const ending = ran.exitCode === null ? 'killed' : `exit code ${ran.exitCode}`;
    const result = ran.timedOut ? `stopped after ${seconds} s` : ending;
    const leftOut = ran.leftOut
      .slice(0, MOST_LEFT_OUT)
      .map(({ path, reason }) => `The change to ${path} is not part of your patch. ${reason}`);
    const notes = paragraphs(failed && `[${result}]`, ...leftOut);

    return {
      text: paragraphs(clip(ran.output.trimEnd(), room - notes.length), notes) || '(no output)',
      result: failed ? result : undefined,
      failed,
      patch: ran.patch,
    };
  },
};
