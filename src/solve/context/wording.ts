import MiniSearch from 'minisearch';
import { wordsOf } from '../../base/text/words';
import { textOf } from '../../code/lines';
import { withoutPaths } from '../../code/mentions';
import { moduleOf } from '../../code/paths';
import type { Piece } from '../../code/source-file';
import type { Clues } from './clues';
import type { Weights } from './references';

/** These say what kind of change it is, and nothing of where. */
const EMPTY_WORDS = new Set(
  wordsOf(`add allow assert bug change correct error expect fail feat feature fix handle implement
  improve issue make new pass properly self support test update use work`),
);

/** About what one rare word of the task scores. A weaker match is not made strong by being the best. */
const GOOD_MATCH = 5;

export function tellingWords(text: string): string[] {
  return [...new Set(wordsOf(text))].filter(
    (word) => !EMPTY_WORDS.has(word) && !/^\d+$/.test(word),
  );
}

/** How well each piece matches the words of the task and its failures. From 0 to 1. */
export function matchWording(pieces: readonly Piece[], clues: Clues): Weights {
  const query = queryOf(clues);
  const search = new MiniSearch({
    fields: ['name', 'owner', 'text'],
    tokenize: wordsOf,
    processTerm: (term) => query.has(term) && term,
  });
  search.addAll(
    pieces.map(({ name, definition, path, text }, id) => {
      const owner = `${moduleOf(path).split('/').at(-1)} ${definition?.parent ?? ''}`;
      return { id, name, owner, text };
    }),
  );

  const results = search.search([...query.keys()].join(' '), {
    tokenize: (words) => words.split(' '),
    boost: { name: 1.5, owner: 0.7 },
    // Less than the usual favour for short texts, which here are mostly accessors.
    bm25: { k: 1.2, b: 0.4, d: 0.5 },
    boostTerm: (term) => query.get(term) ?? 0,
  });
  // The library multiplies by the number of terms matched, which favours long pieces.
  const scores = results.map(({ score, queryTerms }) => score / queryTerms.length);
  const best = scores.reduce((most, score) => Math.max(most, score), GOOD_MATCH);

  const weights: Weights = new Map();
  results.forEach(({ id }, rank) => {
    const piece = pieces[id as number];
    if (piece) weights.set(piece, (scores[rank] ?? 0) / best);
  });
  return weights;
}

function queryOf({ task, targets, tests }: Clues): Map<string, number> {
  const sources = [
    { weight: 1, text: task },
    { weight: 0.5, text: targets.map(({ kind, name }) => (kind === 'test' ? name : '')).join(' ') },
    { weight: 0.2, text: targets.map(({ failure = '' }) => withoutPaths(failure)).join(' ') },
    { weight: 0.1, text: tests.map((test) => textOf(test.file.lines, test)).join(' ') },
  ];
  const query = new Map<string, number>();
  for (const { weight, text } of sources) {
    const words = tellingWords(text);
    // A wordy source must not outweigh a short one by its length alone.
    const each = weight / Math.max(1, Math.sqrt(words.length / 15));
    for (const word of words) query.set(word, (query.get(word) ?? 0) + each);
  }
  return query;
}
