const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been before being both but by can could did do
  does each for from had has have how if in instead into is it its just may must no not of on only
  or other our please should so some such than that the their them then there these they this those
  to us was we were what when where which while who why will with would you your`.split(/\s+/),
);

const IDENTIFIER = /[\p{L}\p{N}_]+/gu;

/** An acronym (`URL`, `URLs`), a word (`parse`, `Host`, `utf8`), or a run in a script with no case. */
const PART = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})\p{N}*|\p{Lu}?\p{Ll}+\p{N}*|[\p{Lo}\p{N}]+/gu;

/**
 * Lower-case search terms, in order and with repeats. An identifier gives its parts and itself, so
 * `toCents` and `to_cents` both give `tocents` and `cent`.
 */
export function wordsOf(text: string): string[] {
  return (text.match(IDENTIFIER) ?? []).flatMap((identifier) => {
    const parts = (identifier.match(PART) ?? []).map((part) => part.toLowerCase());
    const words = parts.filter((part) => part.length > 1 && !STOP_WORDS.has(part)).map(stem);
    return parts.length > 1 ? [parts.join(''), ...words] : words;
  });
}

/** Brings `parse`, `parses`, `parsed` and `parsing` together. The result need not be a word. */
function stem(word: string): string {
  if (word.length < 4) return word;
  const singular = word.replace(/(?<=..)ie[sd]$/, 'y').replace(/(?<![sui])s$/, '');
  const root = /^(.{3,}?)(?:ing|(?<!e)ed)$/.exec(singular)?.[1];
  if (root && /[aeiouy]/.test(root)) return root.replace(/(?<=..)([bgmnprt])\1$/, '$1');
  return singular.replace(/(?<=...)e$/, '');
}
