/**
 * BM25 on a scale from 0 to 1. A raw score grows with the query and the store, so no threshold on
 * it means anything. Here it is divided by the scores that the two texts give themselves.
 *
 * A search library cannot give those, and MiniSearch takes several times our whole time budget to
 * score a failure's fifty words against ten thousand episodes.
 */

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

export interface Bm25 {
  /** One similarity for each text of the index, in order. */
  similarities(query: string): Float32Array;
  /** The words that count most among those that two texts share. */
  sharedWords(query: string, text: string): string[];
}

/** Texts and queries are words with single spaces between them. */
export function indexTexts(texts: readonly string[]): Bm25 {
  // For each word, pairs of a text's position and the word's count there, laid end to end.
  const postings = new Map<string, number[]>();
  const lengths = new Uint32Array(texts.length);

  texts.forEach((text, position) => {
    const words = split(text);
    lengths[position] = words.length;
    for (const word of words) {
      const pairs = postings.get(word);
      if (!pairs) postings.set(word, [position, 1]);
      else if (pairs[pairs.length - 2] === position) pairs[pairs.length - 1]!++;
      else pairs.push(position, 1);
    }
  });

  const size = lengths.reduce((count, length) => count + (length > 0 ? 1 : 0), 0);
  const usualLength = lengths.reduce((total, length) => total + length, 0) / size || 1;

  /** A word that no text has is as rare as the rarest, or a small store would match nothing. */
  const rarityOf = (word: string): number => {
    const holders = (postings.get(word)?.length ?? 2) / 2;
    return Math.log(1 + Math.max(0.5, size - holders + 0.5) / (holders + 0.5));
  };
  const strength = (count: number, length: number): number =>
    count / (count + SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / usualLength));

  function accumulate(scores: Float32Array, word: string): void {
    const pairs = postings.get(word) ?? [];
    const rarity = rarityOf(word);
    for (let at = 0; at < pairs.length; at += 2) {
      const position = pairs[at]!;
      scores[position]! += rarity * strength(pairs[at + 1]!, lengths[position]!);
    }
  }

  const ownScores = new Float32Array(texts.length);
  for (const word of postings.keys()) accumulate(ownScores, word);

  return {
    similarities(query) {
      const words = split(query);
      const scores = new Float32Array(texts.length);
      let ownScore = 0;

      for (const word of new Set(words)) {
        accumulate(scores, word);
        const count = words.filter((other) => other === word).length;
        ownScore += rarityOf(word) * strength(count, words.length);
      }
      return scores.map(
        (score, at) => score && Math.min(1, score / Math.sqrt(ownScore * ownScores[at]!)),
      );
    },

    sharedWords(query, text) {
      const held = new Set(split(text));
      const shared = [...new Set(split(query))].filter((word) => held.has(word));
      return shared.sort((a, b) => rarityOf(b) - rarityOf(a));
    },
  };
}

function split(text: string): string[] {
  return text === '' ? [] : text.split(' ');
}
