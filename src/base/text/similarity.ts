import { wordsOf } from './words';

/** From this similarity on, two pieces of advice say the same thing. */
export const NEAR_DUPLICATE = 0.7;

/** The share of their words that two texts have in common, from 0 to 1. */
export function similarity(a: string, b: string): number {
  return similarityMeter()(a, b);
}

/** For comparing many texts with many: it takes each apart only once. */
export function similarityMeter(): typeof similarity {
  const known = new Map<string, ReadonlySet<string>>();
  function wordsIn(text: string): ReadonlySet<string> {
    const words = known.get(text) ?? new Set(wordsOf(text));
    known.set(text, words);
    return words;
  }

  return (a, b) => {
    const [first, second] = [wordsIn(a), wordsIn(b)];
    const shared = [...first].filter((word) => second.has(word)).length;
    return shared === 0 ? 0 : shared / (first.size + second.size - shared);
  };
}

/** The same words, whatever their case and spacing. */
export function isSameWording(a: string, b: string): boolean {
  const plain = (text: string): string => text.trim().replace(/\s+/g, ' ').toLowerCase();
  return plain(a) === plain(b);
}
