import { DIVIDER, Refusal, type Edit } from '../edits/edit';
import { indentOf } from '../edits/lines';
import { isBlank } from '../lines';
import { holdsProse } from './fence';

export const SEARCH = /^[ \t]*<{5,9} ?SEARCH>?\s*$/;
export const REPLACE = /^[ \t]*>{5,9} ?REPLACE\s*$/;
const MISCOUNTED_DIVIDER = /^={5,9}\s*$/;

export const BLOCK_FORM =
  'A block is a path, then "<<<<<<< SEARCH", the old lines, "=======", the new lines and ' +
  '">>>>>>> REPLACE", each marker on a line of its own.';

/** Reads the block that opens at `start`. Only its markers delimit it; fences within are text. */
export function readBlock(
  lines: readonly string[],
  start: number,
  path: string | undefined,
): { edit: Edit; end: number } {
  let end = start + 1;
  while (end < lines.length && !REPLACE.test(lines[end] ?? '') && !SEARCH.test(lines[end] ?? '')) {
    end++;
  }
  if (!REPLACE.test(lines[end] ?? '')) throw new Refusal(`A block is not closed. ${BLOCK_FORM}`);

  // A block within a list item is indented as a whole.
  const margin = indentOf(lines[start] ?? '');
  const body = lines
    .slice(start + 1, end)
    .map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line));

  const exact = body.findIndex((line) => DIVIDER.test(line));
  const divider = exact >= 0 ? exact : body.findIndex((line) => MISCOUNTED_DIVIDER.test(line));
  if (divider < 0) throw new Refusal(`A block has no "=======" line. ${BLOCK_FORM}`);

  const [search, replace] = [body.slice(0, divider), body.slice(divider + 1)];
  if (!holdsProse(path) && DIVIDER.test(replace.at(-1) ?? '')) replace.pop();

  if (!search.every(isBlank)) return { edit: { kind: 'block', path, search, replace }, end };
  if (path) return { edit: { kind: 'create', path, lines: replace }, end };
  throw new Refusal(`A block with an empty SEARCH part creates a file, and needs a path above it.`);
}
