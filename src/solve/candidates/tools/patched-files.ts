import type { Patch } from '../../../base/patch';
import { isMinified } from '../../../base/source-kinds';
import { decodeText, isBinary } from '../../../base/text/text';
import { exclusionOf, type Exclusion } from '../../../code/exclusions';
import { linesOf } from '../../../code/lines';
import { notebookCells } from '../../../code/notebook';
import { shareable, type ImportedRule } from '../../../library/rule-files/withheld';
import type { Snapshot } from '../../../workspace/snapshot/snapshot';

/** The repository as one candidate may see it: with its own edits, and without secrets. */
export interface PatchedFiles {
  /** Sorted, without those that are refused by name. */
  readonly paths: readonly string[];
  read(path: string): Promise<{ lines: string[]; isRedacted: boolean } | { exclusion: Exclusion }>;
  /** Files that may hold the text; `isComplete` unless there are more than `limit`. */
  mayHold(
    text: string,
    options: { readonly limit: number; readonly skip: (path: string) => boolean },
  ): Promise<{ paths: string[]; isComplete: boolean }>;
}

export function patchedFiles(
  snapshot: Snapshot,
  patch: Patch,
  imported: readonly ImportedRule[],
): PatchedFiles {
  const edited = new Map(patch.map(({ path, after }) => [path, after]));
  const isVisible = (path: string): boolean => edited.get(path) !== null && !exclusionOf(path);
  const withEdited = (paths: readonly string[]): string[] =>
    [...new Set([...paths, ...edited.keys()])].filter(isVisible).sort();

  return {
    paths: withEdited(snapshot.files),
    async read(path) {
      const exclusion = exclusionOf(path);
      if (exclusion) return { exclusion };
      const bytes = edited.has(path) ? edited.get(path) : await snapshot.read(path);
      if (!bytes) return { exclusion: 'missing' };
      if (isBinary(bytes)) return { exclusion: 'binary' };

      const original = decodeText(bytes);
      const readable = notebookCells(path, original) ?? original;
      if (isMinified(readable)) return { exclusion: 'bundle' };
      const text = shareable({ path, text: readable }, imported);
      return { lines: linesOf(text), isRedacted: text !== original };
    },
    async mayHold(text, { limit, skip }) {
      const matches = await snapshot.search([text], { limit, skip, perFile: 1 });
      const paths = withEdited(matches.map(({ path }) => path)).filter((path) => !skip(path));
      return { paths, isComplete: matches.length < limit };
    },
  };
}
