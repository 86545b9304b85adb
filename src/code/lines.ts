/** Lines count from 1, and both ends are included. */
export interface Range {
  readonly from: number;
  readonly to: number;
}

const CLOSER = /^\s*([)\]}]|end\b)/;

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

export function textOf(lines: readonly string[], { from, to }: Range): string {
  return lines.slice(from - 1, to).join('\n');
}

export function holds({ from, to }: Range, line: number): boolean {
  return from <= line && line <= to;
}

export function overlaps(a: Range, b: Range): boolean {
  return a.from <= b.to && b.from <= a.to;
}

export function isBlank(line: string | undefined): boolean {
  return !line?.trim();
}

/** A line, all that is indented below it, and what closes it. This needs no parser. */
export function blockAt(lines: readonly string[], from: number): Range {
  const depth = indentOf(lines[from - 1] ?? '');
  let to = from;
  for (let next = from + 1; next <= lines.length; next++) {
    const line = lines[next - 1] ?? '';
    if (isBlank(line)) continue;
    const continues = indentOf(line) === depth && (CLOSER.test(line) || line.trim() === '{');
    if (indentOf(line) <= depth && !continues) break;
    to = next;
  }
  return { from, to };
}

/** The lines that open the blocks around a line, innermost first. */
export function openersAbove(lines: readonly string[], line: number): number[] {
  const openers: number[] = [];
  let depth = indentOf(lines[line - 1] ?? '');
  for (let above = line - 1; above >= 1 && depth > 0; above--) {
    const text = lines[above - 1] ?? '';
    if (isBlank(text) || CLOSER.test(text) || text.trim() === '{') continue;
    if (indentOf(text) >= depth) continue;
    openers.push(above);
    depth = indentOf(text);
  }
  return openers;
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
