import { sameBytes, type Patch } from '../../base/patch';
import { decodeText, isBinary, startOf } from '../../base/text/text';
import type { Syntax } from '../syntax/syntax';
import { DELETION_MARK, findElision } from './elision';

/** Harm to a file that no test need notice. */
export interface Damage {
  readonly path: string;
  /** Whole sentences, for whoever wrote the change. */
  readonly reason: string;
}

/** Looks at the files that a patch leaves, so that it does not matter how the patch was written. */
export async function damageIn(patch: Patch, syntax: Syntax): Promise<Damage[]> {
  const found: Damage[] = [];
  for (const { path, before, after } of patch) {
    if (!after || isBinary(after)) continue;
    const isMoved = !before && patch.some((other) => sameBytes(other.before, after));
    if (isMoved) continue;

    const text = { before: before ? decodeText(before) : '', after: decodeText(after) };

    const standIn = findElision(path, text);
    if (standIn !== undefined) {
      found.push({ path, reason: standsInForCode(standIn) });
      continue;
    }
    const error = before ? await syntax.newError(path, text) : undefined;
    if (error !== undefined)
      found.push({ path, reason: `It no longer parses: ${startOf(error, 300)}` });
  }
  return found;
}

function standsInForCode(comment: string): string {
  return (
    `The line "${startOf(comment, 200)}" stands in for code, which would be lost. Write the code out in full. ` +
    `If you mean to delete it, leave no comment there, or begin the comment with "${DELETION_MARK}".`
  );
}
