import { isBlank } from '../lines';
import { indentOf } from './lines';

const TAB_WIDTH = 4;
const WIDEST_UNIT = 8;

/** One place in the code, indented as the reply has it and as the file has it. */
export interface Anchor {
  readonly reply: string;
  readonly file: string;
}

/** One level of indentation, in the reply and in the file. */
export type Units = Anchor;

export function unitsOf(reply: readonly string[], file: readonly string[]): Units {
  const [replyUnit, fileUnit] = [unitOf(reply), unitOf(file)];
  const fallback = replyUnit ?? fileUnit ?? ' '.repeat(TAB_WIDTH);
  return { reply: fallback, file: fileUnit ?? fallback };
}

/** Indents a line of the reply in the file's style, at the same depth relative to the anchor. */
export function reindent(line: string, anchor: Anchor, units: Units): string {
  if (isBlank(line)) return '';
  const indent = indentOf(line);
  const text = line.slice(indent.length);
  const columns = widthOf(indent) - widthOf(anchor.reply);
  const levels = Math.trunc(columns / widthOf(units.reply));
  const alignment = ' '.repeat(Math.max(0, columns % widthOf(units.reply)));

  const base =
    levels >= 0
      ? anchor.file + units.file.repeat(levels)
      : anchor.file.slice(0, levels * units.file.length);
  return base + alignment + text;
}

/** The commonest step by which a line goes deeper than the one before it. */
function unitOf(lines: readonly string[]): string | undefined {
  const votes = new Map<string, number>();
  let previous: string | undefined;

  for (const line of lines) {
    // The stars of a block comment are aligned, not nested.
    if (isBlank(line) || line.trimStart().startsWith('*')) continue;
    const indent = indentOf(line);
    const step = indent.slice(previous?.length ?? indent.length);
    const unit = step.includes('\t') ? '\t' : step;
    if (unit && unit.length <= WIDEST_UNIT) votes.set(unit, (votes.get(unit) ?? 0) + 1);
    previous = indent;
  }
  return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0];
}

function widthOf(indent: string): number {
  return indent.replaceAll('\t', ' '.repeat(TAB_WIDTH)).length;
}
