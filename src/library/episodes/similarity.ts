/** How alike a situation is to each episode's, from 0 to 1. */
import { wordsOf } from '../../base/text/words';
import { searchOf, startIndex, type Bm25, type Postings } from './bm25';
import type { Episode, Situation } from './episode';
import { codeWords, searchWords, symbolWords } from './situation';
import { cosine, type Vector } from './vector';

type Field = 'tasks' | 'files' | 'failures' | 'code';

export type EpisodeWords = Readonly<Record<Field, Postings>>;
export type EpisodeIndex = Readonly<Record<Field, Bm25>>;

/** What went wrong says more about the next edit than what was asked. */
const FAILURE_SHARE = 0.6;

/** Most tasks involve the same few files, so these alone must not make an episode similar. */
const FILES_SHARE = 0.1;

/** A request is far shorter than a diff, so even a close match between them scores low. */
const CODE_SCALE = 2;

/** Fewer vectors than this say nothing of what an ordinary cosine is. */
const MIN_VECTORS = 3;

export function indexEpisodes(episodes: Iterable<Episode>): EpisodeWords {
  const [tasks, files, failures, code] = [startIndex(), startIndex(), startIndex(), startIndex()];
  for (const episode of episodes) {
    tasks.add(episode.words.task);
    files.add(episode.words.files);
    failures.add(episode.words.failure);
    code.add(codeOf(episode));
  }
  return {
    tasks: tasks.finish(),
    files: files.finish(),
    failures: failures.finish(),
    code: code.finish(),
  };
}

export function searchable({ tasks, files, failures, code }: EpisodeWords): EpisodeIndex {
  return {
    tasks: searchOf(tasks),
    files: searchOf(files),
    failures: searchOf(failures),
    code: searchOf(code),
  };
}

function codeOf(episode: Episode): string {
  return episode.words.code ?? codeWords(episode);
}

/**
 * The subject matches by the closest of three: the two requests, the request and the episode's
 * code, or the error's symbols and that code. Failures are compared only where both sides have one.
 */
export function wordSimilarities(index: EpisodeIndex, situation: Situation): Float32Array {
  const words = searchWords(situation);
  const byFiles = index.files.similarities(words.files);
  const byFailure = index.failures.similarities(words.failure);
  const byCode = index.code.similarities(words.task);
  const bySymbols = index.code.similarities(symbolWords(situation));

  return index.tasks.similarities(words.task).map((byTask, at) => {
    const inCode = Math.min(1, CODE_SCALE * Math.max(byCode[at]!, bySymbols[at]!));
    const share = words.failure && !index.failures.isEmpty(at) ? FAILURE_SHARE : 0;
    // Two short requests share a word or two by chance, so only a close match counts for much.
    const bySubject = Math.max(byTask ** 2, inCode);
    const byText = share * byFailure[at]! + (1 - share) * bySubject;
    return FILES_SHARE * byFiles[at]! + (1 - FILES_SHARE) * byText;
  });
}

/**
 * Blends in what an embedding model makes of it. Unrelated texts have a cosine near 0.1 with one
 * model and 0.8 with another, so the store's median is taken for 0. An episode with no vector yet
 * keeps its similarity by words.
 */
export function fused(
  byWords: Float32Array,
  meaning: {
    readonly query: Vector;
    readonly vectors: readonly (Vector | undefined)[];
    readonly weight: number;
  },
): Float32Array {
  const { query, vectors, weight } = meaning;
  const cosines = byWords.map((_, at) => {
    const vector = vectors[at];
    return vector?.length === query.length ? cosine(query, vector) : NaN;
  });

  const known = cosines.filter((value) => !Number.isNaN(value)).sort();
  const median = known[Math.floor((known.length - 1) / 2)] ?? 1;
  if (known.length < MIN_VECTORS || median > 0.999) return byWords;

  return cosines.map((value, at) => {
    const byMeaning = Math.max(0, (value - median) / (1 - median));
    return Number.isNaN(value) ? byWords[at]! : weight * byMeaning + (1 - weight) * byWords[at]!;
  });
}

/** The rarest words that a situation shares with an episode, as the situation spells them. */
export function sharedWords(index: EpisodeIndex, situation: Situation, episode: Episode): string[] {
  const { task, targets, failure } = situation;
  const words = searchWords(situation);
  const spellings = [task, failure, ...targets].join(' ').match(/[\p{L}\p{N}_]+/gu);

  const shared = [
    ...index.failures.sharedWords(words.failure, episode.words.failure).slice(0, 2),
    ...index.tasks.sharedWords(words.task, episode.words.task).slice(0, 3),
    ...index.code.sharedWords(`${words.task} ${symbolWords(situation)}`.trim(), codeOf(episode)),
  ].map((word) => spellings?.find((spelling) => wordsOf(spelling).includes(word)) ?? word);
  return [...new Set(shared)];
}
