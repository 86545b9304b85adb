/** Tells a key, a hash or a token of any vendor from a long name, a path or an address. */
import { REDACTED, redactSecrets } from './secrets';

const RUN = /[\w+/=-]{20,}/g;
const LONG_PART = /[A-Za-z\d]{20,}/g;
const HEXADECIMAL = /[\da-f]{20,}|(?:[\da-f]{4,12}-){4}[\da-f]{4,12}/gi;

/** The pieces of a name: words in either case, and numbers. */
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const UNPRONOUNCEABLE =
  /^[^aeiouy]+$|(?:[^aeiouyh]h?){5}|q[^ul]|[jv][^aeiouy]|[^aeiounrt]z|[^aeiouyn]x/gi;

/**
 * For text that is committed. It is stricter than `redactSecrets`, since code is full of hashes
 * that a model must see, while a sentence of advice hardly ever needs one.
 */
export function redactForCommit(text: string): string {
  return redactSecrets(text).replace(RUN, (run) => (isRandomRun(run) ? REDACTED : run));
}

export function isUnfitToCommit(text: string): boolean {
  return redactForCommit(text) !== text;
}

function isRandomRun(run: string): boolean {
  const isVaried = (part: string): boolean => new Set(part).size >= 8;
  if (run.match(HEXADECIMAL)?.some(isVaried)) return true;
  if (run.match(LONG_PART)?.some((part) => isVaried(part) && shareInWords(part) < 0.6)) return true;

  // Base64 has separators of its own, but no path changes case so often between them.
  const changesOfCase = run.match(/[a-z\d][A-Z]|[A-Z]{2}[a-z]/g)?.length ?? 0;
  return changesOfCase >= run.length / 8 && shareInWords(run) < 0.55;
}

/** A date or a count is no sign either way. */
function shareInWords(text: string): number {
  const pieces = (text.match(PIECE) ?? []).filter((piece) => !/^\d{6,14}$/.test(piece));
  const words = pieces.filter(isWord);
  return words.join('').length / pieces.join('').length;
}

function isWord(piece: string): boolean {
  if (piece.length < 3)
    return /^(?:[NnTt]o|[Bb]y|[Ii][dfnst]|[Oo][fnr]|[Aa][st]|[Uu]p)$/.test(piece);
  // A long piece may be several words run together, with any letters meeting at the joints.
  const sounds = piece.replace(/(.)\1/g, '$1');
  return (sounds.match(UNPRONOUNCEABLE)?.length ?? 0) <= piece.length / 16;
}
