import { applyPatch, structuredPatch } from 'diff';
import { layered, type FileChange, type Patch } from '../../core/patch';
import { encodeLike } from '../../core/saved-text';
import type { Mask } from '../../core/tasks/masking';
import type { TestRun } from '../../core/test-run';
import { decodeText } from '../../core/text';
import type { Suite } from '../ports';
import type { Ground } from './ground';
import type { Veil } from './hidden-tests';

/** The sound tree's suite, made to test the broken tree, hidden tests included, and to tell nothing of them. */
export function stagedSuite(
  { suite, baseline }: Ground,
  options: {
    readonly broken: Patch;
    readonly veils: readonly Veil[];
    readonly mask: Mask;
    readonly run: TestRun;
  },
): Suite {
  const { broken, veils, mask, run } = options;

  /** Rust keeps tests in the very file that a candidate edits. */
  function unveiled(change: FileChange): FileChange {
    const veil = veils.find(({ path }) => path === change.path);
    if (!veil || !change.after) return change;
    return { ...change, after: carried(change.after, { from: veil.shown, to: veil.real }) };
  }

  return {
    summary: suite.summary,
    baseline: () => Promise.resolve({ run, cached: true }),
    async run(request) {
      const patch = layered(broken, request.patch.map(unveiled));
      const only = request.only?.map((test) => mask.real(test));
      return mask.run(await suite.run({ ...request, patch, only }));
    },
    notices: (paths, request) =>
      suite.notices(paths, { ...request, only: request.only?.map((test) => mask.real(test)) }),
    protect: (patch, { unlocked }) =>
      suite.protect(patch, { baseline: baseline.run.results, unlocked }),
  };
}

/** Makes the change between two versions of a file in a third, or leaves that as it is if it cannot. */
export function carried(bytes: Uint8Array, { from, to }: { from: string; to: string }): Uint8Array {
  const change = structuredPatch('', '', from, to, undefined, undefined, { context: 1 });
  const text = applyPatch(decodeText(bytes), change);
  return text === false ? bytes : encodeLike(bytes, text);
}
