import { diffSize, sameBytes, type Patch } from '../../base/patch';
import type { Snapshot } from '../../workspace/snapshot/snapshot';

/**
 * Which of some patches to the same files the user's tree holds, edited since or not; an empty one
 * stands for none. The files tell, since an apply may have been committed, stashed or reverted.
 * Of two that are as near, it is the first.
 */
export async function nearestPatch(
  patches: readonly Patch[],
  tree: Snapshot,
): Promise<{ readonly patch: Patch; readonly isExact: boolean }> {
  const originals = new Map(patches.flat().map(({ path, before }) => [path, before]));

  async function differencesFrom(patch: Patch): Promise<Patch> {
    const files = [...originals].map(async ([path, original]) => {
      const { after: before = original } = patch.find((change) => change.path === path) ?? {};
      return { path, before, after: (await tree.read(path)) ?? null };
    });
    return (await Promise.all(files)).filter(({ before, after }) => !sameBytes(before, after));
  }

  let nearest = { patch: [] as Patch, distance: Infinity };
  for (const patch of patches) {
    const { files, added, removed } = diffSize(await differencesFrom(patch));
    const distance = files + added + removed;
    if (distance < nearest.distance) nearest = { patch, distance };
  }
  return { patch: nearest.patch, isExact: nearest.distance === 0 };
}
