import { Fault } from '../../base/fault';
import { estimateTokens } from '../../base/text/text';
import type { Embedder } from '../../models/model';
import type { Secret } from '../answers';
import type { Config } from '../config';
import type { Catalogue } from './catalogue';
import { openEmbeddings } from './embeddings';
import type { Episode, FinishedRun, Recalled, Situation } from './episode';
import type { EpisodeStore } from './episode-store';
import { notableEpisodes } from './notable';
import { choose, explain, rank, rankBlindly, type RankOptions } from './ranking';
import { renderEpisodes } from './render';
import { absorb, showingsOf } from './retention';
import { fused, sharedWords, wordSimilarities } from './similarity';
import { condense } from './situation';

/** Trouble with the store or the embedding model becomes a notice, and never fails a solve. */
export interface Memory {
  /** At the start and after each failing test run. */
  recall(situation: Situation, options: RecallOptions): Promise<Recalled[]>;
  /** After a run: keeps the notable attempts, and credits the episodes that were shown. */
  remember(run: FinishedRun, signal: AbortSignal): Promise<void>;
}

export interface RecallOptions extends Pick<RankOptions, 'followsLessons'> {
  /** The runs that the chosen lessons came from. */
  readonly promoted: readonly string[];
  /** A practice task. No episode that may hold its answer is shown. */
  readonly secret?: Secret;
  /** By similarity, unless this is a control. */
  readonly order?: 'similar' | 'random' | 'recent';
  readonly alreadyShown: readonly string[];
  /** A further condition on the episodes that are shown together. */
  readonly takes?: (episodes: readonly Episode[]) => boolean;
  readonly signal: AbortSignal;
}

export interface MemoryOptions {
  readonly store: EpisodeStore;
  readonly config: Config['episodes'];
  readonly embedder?: Embedder;
  readonly now: () => Date;
  readonly onNotice: (text: string) => void;
}

export async function openMemory(options: MemoryOptions): Promise<Memory> {
  const { store, config, embedder, now } = options;
  const notices = new Set<string>();
  const onNotice = (text: string): void => {
    if (!notices.has(text)) options.onNotice(text);
    notices.add(text);
  };
  const usesMeaning = embedder && config.embeddingWeight > 0;
  const embeddings = usesMeaning ? openEmbeddings({ embedder, store, onNotice }) : undefined;

  async function current(): Promise<Catalogue> {
    const { catalogue, problems } = await store.load();
    for (const { file, message } of problems) onNotice(`${file} is skipped. ${message}`);
    return catalogue;
  }

  async function recall(given: Situation, request: RecallOptions): Promise<Recalled[]> {
    request.signal.throwIfAborted();
    const catalogue = await current();
    if (catalogue.outlines.length < config.minEpisodes || config.perPrompt === 0) return [];

    const index = catalogue.index();
    const situation = condense(given);
    const byWords = wordSimilarities(index, situation);
    const meaning = await embeddings?.compare(situation, catalogue, request.signal);
    const weight = config.embeddingWeight;
    const similarities = meaning ? fused(byWords, { ...meaning, weight }) : byWords;

    const fits = (shown: readonly Episode[]): boolean =>
      estimateTokens(renderEpisodes(shown)) <= config.tokenBudget &&
      (request.takes?.(shown) ?? true);

    const { order = 'similar' } = request;
    const ranking = { ...request, config, now: now() };
    const ranked =
      order === 'similar'
        ? rank(catalogue, similarities, ranking)
        : rankBlindly(catalogue, { ...ranking, order });
    return choose(ranked, { most: config.perPrompt, fits }).map((one) => ({
      episode: one.episode(),
      why: explain(one, { now: now(), sharedWords: sharedWords(index, situation, one.episode()) }),
    }));
  }

  async function remember(run: FinishedRun, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const episodes = notableEpisodes(run, { at: now(), window: config.window });
    const showings = showingsOf(run);
    if (episodes.length === 0 && showings.length === 0) return;

    try {
      await store.change((stored) =>
        absorb(stored, { episodes, showings }, { config, now: now() }),
      );
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      return onNotice(`This run's episodes were not kept. ${error.message}`);
    }
    // Indexed now, after the verdict, so that the next solve finds the index in the cache.
    const catalogue = await current();
    catalogue.index();
    await embeddings?.catchUp(catalogue, signal);
  }

  if (!config.enabled) {
    return { recall: () => Promise.resolve([]), remember: () => Promise.resolve() };
  }
  (await current()).index();
  return { recall, remember };
}
