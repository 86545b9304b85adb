/** A command reads the files for itself, so what a candidate may not see is taken out of them. */
import { sameBytes } from '../../../base/patch';
import { decodeText, isBinary } from '../../../base/text/text';
import { Refusal } from '../../../code/edits/edit';
import {
  mayHoldRules,
  textForCandidates,
  type ImportedRule,
} from '../../../library/rule-files/withheld';
import type { Shown } from '../../../models/agent';
import type { Snapshot } from '../../../workspace/snapshot/snapshot';

/** The snapshot without exported lessons and withheld rules. */
export function withoutLessons(
  snapshot: Snapshot,
  importedRules: readonly ImportedRule[] = [],
): Shown {
  function show(path: string, bytes: Uint8Array): Uint8Array {
    if (!mayHoldRules(path, importedRules) || isBinary(bytes)) return bytes;
    const text = decodeText(bytes);
    const kept = textForCandidates({ path, text }, importedRules);
    return kept === text ? bytes : Buffer.from(kept);
  }

  const withheld = importedRules.filter(({ isWithheld }) => isWithheld);
  return {
    snapshot,
    withheldFrom: [...new Set(withheld.flatMap(({ imported }) => imported ?? []))].sort(),
    original: show,
    patched: show,
    restored(path, { before, after }) {
      // Taking the change would also take out whatever was not shown.
      if (before && !sameBytes(before, show(path, before))) throw new Refusal('It holds lessons.');
      return after;
    },
  };
}
