import * as z from 'zod';
import { parseIfJson } from '../base/json';
import { redactSecrets } from '../base/secrets/secrets';
import { clip } from '../base/text/text';

const lines = z.union([z.string(), z.array(z.string()).transform((parts) => parts.join(''))]);

const output = z.object({
  text: lines.optional(),
  data: z.looseObject({ 'text/plain': lines.optional() }).optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
});

const notebook = z.object({
  cells: z.array(
    z.object({ cell_type: z.string(), source: lines, outputs: z.array(output).default([]) }),
  ),
});

const LONGEST_OUTPUT = 500;
const INLINE_IMAGE = /data:image\/[\w+.-]+;base64,[\w+/=]+/g;

export function isNotebookPath(path: string): boolean {
  return path.endsWith('.ipynb');
}

/** A Jupyter notebook as its cells and what they printed, without images. `undefined` for any other file. */
export function notebookCells(path: string, text: string): string | undefined {
  const cells = isNotebookPath(path)
    ? notebook.safeParse(parseIfJson(text)).data?.cells
    : undefined;
  return cells
    ?.map(({ cell_type: type, source, outputs }, index) => {
      // A secret that was cut short could no longer be recognised.
      const printed = clip(redactSecrets(outputs.map(textOf).join('\n').trim()), LONGEST_OUTPUT);
      const parts = [`# %% cell ${index + 1}, ${type}`, source.trimEnd()];
      if (printed) parts.push(`Output:\n${printed}`.replace(/^/gm, '# '));
      return `${parts.join('\n').replace(INLINE_IMAGE, '[image]')}\n`;
    })
    .join('\n');
}

function textOf({ text, data = {}, ename, evalue }: z.infer<typeof output>): string {
  if (ename) return `${ename}: ${evalue}`;
  if (Object.keys(data).some((type) => type.startsWith('image/'))) return '[image]';
  return (text ?? data['text/plain'] ?? '').trimEnd();
}
