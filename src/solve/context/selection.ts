import { estimateTokens } from '../../base/text/text';
import type { Range } from '../../code/lines';
import type { SourceFile } from '../../code/source-file';
import { excerptOf } from './excerpt';

/** The lines chosen so far from each file. It refuses whatever would take it over its budget. */
export interface Selection {
  readonly chosen: ReadonlyMap<SourceFile, Choice>;
  tokensLeft(): number;
  /** Adds lines or an outline, if that leaves `reserve` tokens. Tells whether it did. */
  add(
    file: SourceFile,
    more: { ranges?: readonly Range[]; outline?: number; reserve?: number },
  ): boolean;
}

interface Choice {
  readonly ranges: readonly Range[];
  readonly outline: number;
  readonly text: string;
}

/** A file also costs its path and the fence around it. */
export function costOf(path: string, text: string): number {
  return estimateTokens(text) + estimateTokens(path) + 8;
}

export function wholeOf(file: SourceFile): Range[] {
  return [{ from: 1, to: file.lines.length }];
}

export function createSelection(budgetTokens: number): Selection {
  const chosen = new Map<SourceFile, Choice>();
  let left = budgetTokens;

  return {
    chosen,
    tokensLeft: () => left,
    add(file, { reserve = 0, ...more }) {
      const before = chosen.get(file);
      const ranges = [...(before?.ranges ?? []), ...(more.ranges ?? [])];
      const outline = more.outline ?? before?.outline ?? 0;
      const text = excerptOf(file, ranges, outline);
      const cost = costOf(file.path, text) - (before ? costOf(file.path, before.text) : 0);
      if (cost > 0 && cost > left - reserve) return false;

      chosen.set(file, { ranges, outline, text });
      left -= cost;
      return true;
    },
  };
}
