import { pathOnLine } from './path-line';

export interface Fence {
  readonly indent: number;
  readonly marker: string;
  /** What follows the marker: a language, a path, or both. */
  readonly info: string;
}

const PROSE_FILE = /\.(?:md|mdx|markdown|rst|adoc|txt)$/i;

export function holdsProse(path: string | undefined): boolean {
  return PROSE_FILE.test(path ?? '');
}

export function fenceOn(line: string | undefined): Fence | undefined {
  const [opening, indent = '', marker = ''] = /^([ \t]*)(`{3,}|~{3,})/.exec(line ?? '') ?? [];
  const info = line?.slice(opening?.length).trim() ?? '';
  return opening && !info.includes('`') ? { indent: indent.length, marker, info } : undefined;
}

/** The path in an opening such as ```js:src/cart.js or ```js title="src/cart.js". */
export function pathInFence({ info }: Fence): string | undefined {
  return pathOnLine(info.replace(/^[\w+#-]+[: ] ?/, '').replace(/^\w+=/, ''));
}

/** The index of the line that closes a fence of code. A fence indented deeper is in a docstring. */
export function closingFence(lines: readonly string[], opening: number): number | undefined {
  for (const { index, fence } of peersOf(lines, opening)) if (!fence.info) return index;
  return undefined;
}

/** The same for a fence around Markdown, which may hold fences of the same length. */
export function closingProseFence(lines: readonly string[], opening: number): number | undefined {
  let isInInnerFence = false;

  for (const { index, fence } of peersOf(lines, opening)) {
    if (isInInnerFence) isInInnerFence = fence.info !== '';
    else if (fence.info || opensInnerFence(lines, index)) isInInnerFence = true;
    else return index;
  }
  return undefined;
}

/** A bare fence opens one if a bare fence follows, and what lies between does not read as a reply. */
function opensInnerFence(lines: readonly string[], index: number): boolean {
  const [next] = peersOf(lines, index);
  if (!next || next.fence.info || !lines[index + 1]?.trim()) return false;
  const startsNextFile = next.index === index + 2 && pathOnLine(lines[index + 1] ?? '');
  return !startsNextFile || !lines[index - 1]?.trim();
}

function* peersOf(
  lines: readonly string[],
  opening: number,
): Generator<{ index: number; fence: Fence }> {
  const outer = fenceOn(lines[opening]);

  for (let index = opening + 1; outer && index < lines.length; index++) {
    const fence = fenceOn(lines[index]);
    if (fence?.marker.startsWith(outer.marker) && fence.indent <= outer.indent + 1) {
      yield { index, fence };
    }
  }
}
