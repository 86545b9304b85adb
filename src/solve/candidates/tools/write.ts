import { posix } from 'node:path';
import * as z from 'zod';
import { Refusal } from '../../../code/edits/edit';
import { quote } from '../../../testing/shell';
import { applyOne, linesIn } from './edit';
import { inShell, isOutside, outsideRefusal, workspacePath } from './paths';
import type { Tool, ToolContext, ToolOutput } from './tool';

const input = z.object({ path: z.string(), content: z.string() });

type Input = z.infer<typeof input>;

export const write: Tool<Input> = {
  name: 'write',
  description: 'Creates a file, or replaces all of its text.',
  input,
  state: 'writing',
  subject: ({ path }) => path,

  async use({ content, ...asked }, context) {
    const path = workspacePath(asked.path, context);
    if (isOutside(path)) return writeScratchFile({ path, content }, context);

    const file = await context.files.read(path);
    if ('lines' in file && file.isRedacted) {
      throw new Refusal('Parts of this file are hidden from you, and would be lost. Use edit.');
    }
    return applyOne({ kind: 'create', path, lines: linesIn(content), overwrites: true }, context);
  },
};

async function writeScratchFile(
  { path, content }: Input,
  context: ToolContext,
): Promise<ToolOutput> {
  const line = `mkdir -p ${quote(posix.dirname(path))} && cat > ${quote(path)}`;
  const ran = await inShell(context, line, content);
  if (!ran) throw outsideRefusal(path);
  if (ran.exitCode !== 0) throw new Refusal(ran.output);
  return { text: `Saved ${path}, which is no part of your patch.`, patch: ran.patch };
}
