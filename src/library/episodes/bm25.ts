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
  isEmpty(position: number): boolean;
  /** One similarity for each text of the index, in order. */
  similarities(query: string): Float32Array;
  /** The words that count most among those that two texts share. */
  sharedWords(query: string, text: string): string[];
}

/** Which texts hold each word. It is plain data, so that it can be cached. */
export interface Postings {
  readonly words: readonly string[];
  /** For each word, how many texts hold it, and where its gaps end. */
  readonly holders: readonly number[];
  readonly ends: readonly number[];
  /** From each use of a word to the next, counted in texts, at seven bits a byte. */
  readonly gaps: Uint8Array;
  /** For each text, its number of words, and the score that it gives itself. */
  readonly lengths: Uint32Array;
  readonly ownScores: Float32Array;
}

export interface Indexer {
  /** Texts and queries are words with single spaces between them. */
  add(text: string): void;
  finish(): Postings;
}

interface Trail {
  bytes: Uint8Array;
  used: number;
  last: number;
  holders: number;
}

export function startIndex(): Indexer {
  const trails = new Map<string, Trail>();
  const lengths: number[] = [];

  return {
    add(text) {
      const words = split(text);
      for (const word of words) {
        let trail = trails.get(word);
        if (!trail)
          trails.set(word, (trail = { bytes: new Uint8Array(8), used: 0, last: -1, holders: 0 }));
        extend(trail, lengths.length);
      }
      lengths.push(words.length);
    },

    finish() {
      const all = [...trails.values()];
      let end = 0;
      const postings = {
        words: [...trails.keys()],
        holders: all.map(({ holders }) => holders),
        ends: all.map(({ used }) => (end += used)),
        gaps: Buffer.concat(all.map(({ bytes, used }) => bytes.subarray(0, used))),
        lengths: Uint32Array.from(lengths),
        ownScores: new Float32Array(lengths.length),
      };
      const { accumulate } = scoringOf(postings);
      for (const word of postings.words) accumulate(postings.ownScores, word);
      return postings;
    },
  };
}

function extend(trail: Trail, position: number): void {
  if (trail.used + 5 > trail.bytes.length) {
    const larger = new Uint8Array(2 * trail.bytes.length);
    larger.set(trail.bytes);
    trail.bytes = larger;
  }
  let gap = position - trail.last;
  if (gap > 0) trail.holders++;
  trail.last = position;
  for (; gap >= 128; gap >>= 7) trail.bytes[trail.used++] = 128 | (gap & 127);
  trail.bytes[trail.used++] = gap;
}

interface Scoring {
  readonly rarityOf: (word: string) => number;
  readonly strength: (count: number, length: number) => number;
  /** Adds the word's worth to the score of each text that holds it. */
  readonly accumulate: (scores: Float32Array, word: string) => void;
}

function scoringOf({ words, holders, ends, gaps, lengths }: Postings): Scoring {
  const places = new Map(words.map((word, place) => [word, place]));
  const size = lengths.reduce((count, length) => count + (length > 0 ? 1 : 0), 0);
  const usualLength = lengths.reduce((total, length) => total + length, 0) / size || 1;

  /** A word that no text has is as rare as the rarest, or a small store would match nothing. */
  const rarityOf = (word: string): number => {
    const held = holders[places.get(word) ?? -1] ?? 1;
    return Math.log(1 + Math.max(0.5, size - held + 0.5) / (held + 0.5));
  };
  const strength = (count: number, length: number): number =>
    count / (count + SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / usualLength));

  function accumulate(scores: Float32Array, word: string): void {
    const place = places.get(word);
    if (place === undefined) return;
    const [rarity, end] = [rarityOf(word), ends[place]!];

    for (let at = ends[place - 1] ?? 0, position = -1; at < end;) {
      let shift = 0;
      for (; gaps[at]! >= 128; shift += 7) position += (gaps[at++]! & 127) << shift;
      position += gaps[at++]! << shift;

      let count = 1;
      for (; at < end && gaps[at] === 0; at++) count++;
      scores[position]! += rarity * strength(count, lengths[position]!);
    }
  }
  return { rarityOf, strength, accumulate };
}

export function searchOf(postings: Postings): Bm25 {
  const { lengths, ownScores } = postings;
  const { rarityOf, strength, accumulate } = scoringOf(postings);

  return {
    isEmpty: (position) => lengths[position] === 0,

    similarities(query) {
      const words = split(query);
      const scores = new Float32Array(lengths.length);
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
