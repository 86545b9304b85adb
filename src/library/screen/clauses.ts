/** Just enough grammar to tell what a sentence advises doing, and to what. */

/** One place where a text may advise something. */
export interface Phrase {
  /** In lower case, like all words here. */
  readonly word: string;
  /** The words of its sentence, with the punctuation between them. */
  readonly before: readonly string[];
  readonly after: readonly string[];
}

const WORD = /[\w@]+(?:[-./'][\w@]+)*|[,;:()—]/g;

export function anyOf(words: string): RegExp {
  return new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`);
}

const NEGATION = anyOf(`never not no nor neither cannot \\w+n't avoid stop without instead rather`);
/** "Do not hesitate to" advises after all. */
const RELUCTANCE = anyOf('hesitate forget afraid');
const ENDS_NEGATION = anyOf('[;:—] but just then so');
const LIST = /^(?:, [\w-]+ (?:out |off )?)*(?:, )?n?or\b/;

const ENDS_NOUN = anyOf(`
  [,;:()—] and or but so then if when whenever unless until once while because since that which
  whose where in on at to for from with without by of as into under over before after between
  through during behind via about like off out too first again now here there instead rather is are can
  may should must will has have keeps? (?!only|early|assembly)\\w{3,}ly
`);
export const DETERMINER = anyOf('the an? any all each every this that these those its their your');

export function phrasesIn(text: string): Phrase[] {
  return text.split(/[.!?](?:\s+|$)|\n/).flatMap((sentence) => {
    const words = wordsIn(sentence);
    return words.map((word, index) => ({
      word,
      before: words.slice(0, index),
      after: words.slice(index + 1),
    }));
  });
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().replaceAll('’', "'").match(WORD) ?? [];
}

/** The phrase that starts at this offset of a text. */
export function phraseAt(text: string, offset: number): Phrase {
  const last = phrasesIn(`${text.slice(0, offset)} here`).at(-1);
  const [word = '', ...after] = wordsIn(text.slice(offset));
  return { word, before: last?.before ?? [], after };
}

export function isNegated({ before, after }: Phrase): boolean {
  const start = before.findLastIndex((word) => NEGATION.test(word));
  const between = before.slice(start + 1);
  if (start < 0 || between.some((word) => ENDS_NEGATION.test(word) || RELUCTANCE.test(word))) {
    return false;
  }
  // Alone, "instead" introduces the advice.
  if (before[start] === 'instead' && between[0] !== 'of') return false;

  // A comma ends a negation, unless it is one in a list: "never edit, skip or delete".
  const comma = between.indexOf(',');
  return comma < 0 || LIST.test([...between.slice(comma), 'it', ...after].join(' '));
}

/** The noun phrase with which these words begin. */
export function nounPhraseIn(words: readonly string[]): readonly string[] {
  const endsIt = (word: string, index: number): boolean =>
    ENDS_NOUN.test(word) && !(index === 0 && DETERMINER.test(word)) && !/^(?:flak|ugl)/.test(word);
  const end = words.findIndex(endsIt);
  return end < 0 ? words : words.slice(0, end);
}

/** What "it" or "them" stands for: the subject of the clause before, as in "if a test fails". */
export function antecedentOf({ before }: Phrase): readonly string[] {
  const opening = anyOf('if when whenever once where for should');
  const start = before.findLastIndex((word) => opening.test(word));
  return nounPhraseIn(before.slice(start + 1));
}
