import { estimateTokens, listSome } from '../../base/text/text';
import { isBlank, textOf, type Range } from '../../code/lines';
import type { SourceFile } from '../../code/source-file';

/**
 * The chosen lines of a file, with one marker line for each gap. The markers are its outline: each
 * names up to `outline` of the definitions that it stands for.
 */
export function excerptOf(file: SourceFile, shown: readonly Range[], outline = 0): string {
  const gaps = gapsOf(file, shown);
  if (gaps.length === 0) return file.text;

  const parts: string[] = [];
  let next = 1;
  for (const gap of gaps) {
    if (gap.from > next) parts.push(textOf(file.lines, { from: next, to: gap.from - 1 }));
    parts.push(markerFor(file, gap, outline));
    next = gap.to + 1;
  }
  return [...parts, ...file.lines.slice(next - 1), ''].join('\n');
}

/** As much of a range as fits: its first line, and what is closest to the anchors. */
export function narrowed(
  file: SourceFile,
  range: Range,
  { anchors, tokens }: { anchors: readonly number[]; tokens: number },
): Range[] {
  const centres = anchors.length > 0 ? anchors : [range.from];
  const around = (radius: number): Range[] => [
    { from: range.from, to: range.from },
    ...centres.map((line) => ({
      from: Math.max(range.from, line - radius),
      to: Math.min(range.to, line + radius),
    })),
  ];
  const fits = (ranges: Range[]): boolean => estimateTokens(excerptOf(file, ranges)) <= tokens;

  let radius = range.to - range.from;
  while (radius > 0 && !fits(around(radius))) radius = Math.floor(radius * 0.75);
  return around(radius);
}

/** A gap shorter than its marker is not worth having. */
const SHORTEST_GAP = 30;

function gapsOf({ lines }: SourceFile, shown: readonly Range[]): Range[] {
  const end = { from: lines.length + 1, to: lines.length + 1 };
  const gaps: Range[] = [];
  let next = 1;
  for (const { from, to } of [...shown, end].sort((a, b) => a.from - b.from)) {
    const gap = { from: next, to: from - 1 };
    const skipped = from - next > SHORTEST_GAP ? undefined : textOf(lines, gap);
    if (skipped === undefined || (skipped.length > SHORTEST_GAP && !isBlank(skipped)))
      gaps.push(gap);
    next = Math.max(next, to + 1);
  }
  return gaps;
}

function markerFor({ pieces }: SourceFile, { from, to }: Range, outline: number): string {
  const inside = outline > 0 ? pieces.filter((piece) => piece.from >= from && piece.to <= to) : [];
  const names = new Set(
    inside.flatMap(({ name, definition }) => {
      if (!name || (definition && definition.commentLine < from)) return [];
      return definition?.parent ? `.${name}` : name;
    }),
  );
  const defines = names.size > 0 ? `: ${listSome([...names], outline)}` : '';
  return `[… lines ${from}-${to} not shown${defines}]`;
}
