/**
 * A small model hands faulty code back unchanged, or spoils it somewhere else. But as it reads the
 * code it does hesitate at the fault, and those places can be tried one by one.
 */
import type { Alternative } from '../../models/chat';
import { commentMarkIn } from './normalize';

/** More than this, and one uncertain place would use up a whole group's repairs. */
const MOST_AT_ONE_PLACE = 2;

const NO_CODE = /\/\*|"""|'''|```|;|\uFFFD/;

/** The beginnings of other versions of the draft, the likeliest first. */
export function branchesFrom(
  draft: string,
  alternatives: readonly Alternative[],
  path: string,
): string[] {
  const real = alternatives
    .filter((alternative) => changesCode(draft, alternative, path))
    .sort((a, b) => b.chance - a.chance);
  return real
    .filter(
      ({ at }, rank) =>
        real.slice(0, rank).filter((likelier) => likelier.at === at).length < MOST_AT_ONE_PLACE,
    )
    .map(({ at, instead }) => draft.slice(0, at) + instead);
}

/** It is no matter of layout or comments, nor the same text split into other tokens. */
function changesCode(draft: string, { at, written, instead }: Alternative, path: string): boolean {
  if (NO_CODE.test(instead) || instead.includes(commentMarkIn(path))) return false;
  if (draft.startsWith(instead, at)) return false;
  // To end a line early drops the rest of it.
  if (!instead.trim()) return instead.includes('\n') && written.trim() !== '';
  const plain = (token: string): string => token.trim().replaceAll('"', "'");
  return plain(instead) !== plain(written);
}
