/** The setup that takes a past change back in today's tree. */
import { parsePatch, type StructuredPatchHunk } from 'diff';
import { isProductCode } from '../../../base/source-kinds';
import type { PastCommit } from '../../../workspace/history';
import { undoing, type Replacement } from '../setup';
import type { Tree } from '../tree';

export const ADDS_INLINE_TEST = /^\+\s*#\[(\w+::)?test\b/m;

export function undoingCommit(
  tree: Tree,
  { files }: PastCommit,
): Promise<Replacement[] | undefined> {
  const changes = files
    .filter(({ path }) => isProductCode(path))
    .map(({ path, diff }) => ({
      path,
      isNew: diff.startsWith('--- /dev/null'),
      hunks: parsePatch(diff)[0]?.hunks ?? [],
    }));
  return undoingChanges(tree, changes);
}

interface PastChange {
  readonly path: string;
  readonly isNew: boolean;
  readonly hunks: readonly StructuredPatchHunk[];
}

/** Takes back all of these changes but inline tests, or `undefined` if one is no longer there. */
export async function undoingChanges(
  tree: Tree,
  changes: readonly PastChange[],
): Promise<Replacement[] | undefined> {
  const setup: Replacement[] = [];
  for (const { path, isNew, hunks } of changes) {
    const text = await tree.text(path);
    if (text === undefined) return undefined;

    for (const hunk of hunks) {
      if (!isNew && ADDS_INLINE_TEST.test(hunk.lines.join('\n'))) continue;
      const replacement = undoing({ path, text }, hunk);
      if (!replacement) return undefined;
      setup.push(isNew ? { path, find: text, replace: null } : replacement);
    }
  }
  return setup.length > 0 ? setup : undefined;
}
