import * as z from 'zod';
import { diffSize, type Patch } from '../../../base/patch';
import { listSome } from '../../../base/text/text';
import { applyEdits } from '../../../code/edits/apply';
import { Refusal, type BlockEdit, type Edit } from '../../../code/edits/edit';
import { isOutside, outsideRefusal, workspacePath } from './paths';
import type { Tool, ToolContext, ToolOutput } from './tool';

const input = z.object({
  path: z.string(),
  old_text: z.string().min(1),
  new_text: z.string(),
  replace_all: z.boolean().optional(),
});

type Input = z.infer<typeof input>;

export const edit: Tool<Input> = {
  name: 'edit',
  description:
    'Replaces old_text with new_text in a file of the repository. ' +
    'old_text must occur exactly once, unless replace_all is true.',
  input,
  state: 'writing',
  subject: ({ path }) => path,

  async use(asked, context) {
    const path = workspacePath(asked.path, context);
    if (isOutside(path)) throw outsideRefusal(path);
    const file = await context.files.read(path);
    const shown = 'lines' in file ? `${file.lines.join('\n')}\n` : '';
    return applyOne(blockFor(shown, { ...asked, path }), context);
  },
};

/**
 * The whole lines that hold the text, as the candidate was shown them, so that no edit confirms a
 * guess at a secret. Text that is not there is left to the blocks' tolerance of white space.
 */
function blockFor(shown: string, { path, old_text, new_text, replace_all }: Input): BlockEdit {
  const [old, replacement] = [withLineFeeds(old_text), withLineFeeds(new_text)];
  const parts = shown.split(old);
  const block = (search: string, replace: string, line: number): BlockEdit => ({
    kind: 'block',
    path,
    search: linesIn(search),
    replace: linesIn(replace),
    line,
  });
  if (parts.length === 1) return block(old, replacement, 0);

  const lineOf = (occurrence: number): number =>
    parts.slice(0, occurrence).join(old).split('\n').length;
  if (parts.length > 2 && !replace_all) {
    const lines = parts.slice(1).map((_, index) => `${lineOf(index + 1)}`);
    throw new Refusal(
      `old_text occurs ${lines.length} times, at lines ${listSome(lines, 10)}. ` +
        'Include enough around it to single one out, or set replace_all.',
    );
  }

  const [before = '', after = ''] = [parts[0], parts.at(-1)];
  const pieces = [
    before.slice(before.lastIndexOf('\n') + 1),
    ...parts.slice(1, -1),
    after.slice(0, after.indexOf('\n') + 1),
  ];
  return block(pieces.join(old), pieces.join(replacement), lineOf(1));
}

export async function applyOne(
  one: Edit & { readonly path?: string },
  { testbed: { snapshot }, syntax, patch }: ToolContext,
): Promise<ToolOutput> {
  const options = { snapshot, syntax, base: patch, edits: [one], shown: [], excerpted: [] };
  const edited = await applyEdits(options);
  if (edited.kind === 'refused') throw new Refusal(edited.why);

  const own: Patch = edited.patch.filter(({ path }) => path === one.path);
  const { added, removed } = diffSize(own);
  return { text: `Saved ${one.path}.`, result: `+${added} -${removed}`, patch: edited.patch };
}

function withLineFeeds(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

export function linesIn(text: string): string[] {
  return text === '' ? [] : withLineFeeds(text).replace(/\n$/, '').split('\n');
}
