/** Keeps the episodes' vectors up to date. A model that fails is given up on, with one notice. */
import { messageOf } from '../../base/fault';
import type { Embedder } from '../../models/model';
import type { Catalogue } from './catalogue';
import type { Situation } from './episode';
import type { EpisodeStore } from './episode-store';
import { embeddingText } from './situation';
import { quantise, type Vector } from './vector';

const BATCH = 32;

/** A candidate waits for the first, and no one for the second. A new model catches up over runs. */
const MOST_BEFORE_RECALL = 64;
const MOST_AFTER_RUN = 1024;

export interface Embeddings {
  /** The situation's vector and each episode's; `undefined` once the model has failed. */
  compare(
    situation: Situation,
    catalogue: Catalogue,
    signal: AbortSignal,
  ): Promise<{ query: Vector; vectors: (Vector | undefined)[] } | undefined>;
  catchUp(catalogue: Catalogue, signal: AbortSignal): Promise<void>;
}

export function openEmbeddings(options: {
  readonly embedder: Embedder;
  readonly store: EpisodeStore;
  readonly onNotice: (text: string) => void;
}): Embeddings {
  const { embedder, store, onNotice } = options;
  const queries = new Map<string, Vector>();
  let stored: Promise<Map<string, Vector>> | undefined;
  let firstFill: Promise<void> | undefined;
  let width: number | undefined;
  let hasFailed = false;

  const known = (): Promise<Map<string, Vector>> => (stored ??= store.vectors(embedder.name));

  async function embed(texts: readonly string[], signal: AbortSignal): Promise<Vector[]> {
    const embeddings = await embedder.embed(texts, signal);
    width ??= embeddings[0]?.length;
    const isSound = (one: Float32Array): boolean =>
      one.length > 0 && one.length === width && one.every(Number.isFinite);
    if (embeddings.length !== texts.length || !embeddings.every(isSound)) {
      throw new Error('It did not return one vector for each text.');
    }
    return embeddings.map(quantise);
  }

  async function fill(catalogue: Catalogue, most: number, signal: AbortSignal): Promise<void> {
    const vectors = await known();
    // A server can swap the model behind a name, which shows as vectors of another width.
    const missing = catalogue.outlines
      .map(({ id, at }, position) => ({ id, at, position }))
      .filter(({ id }) => !vectors.has(id) || (width && vectors.get(id)?.length !== width))
      .sort((a, b) => (a.at < b.at ? 1 : -1))
      .slice(0, most);

    const fresh = new Map<string, Vector>();
    try {
      for (let from = 0; from < missing.length; from += BATCH) {
        const batch = missing.slice(from, from + BATCH);
        const made = await embed(
          batch.map(({ position }) => embeddingText(catalogue.episode(position).situation)),
          signal,
        );
        batch.forEach(({ id }, at) => fresh.set(id, made[at]!));
      }
    } finally {
      for (const [id, vector] of fresh) vectors.set(id, vector);
      if (fresh.size > 0) await store.saveVectors(embedder.name, fresh);
    }
  }

  async function unlessFailed<Result>(
    signal: AbortSignal,
    work: () => Promise<Result>,
  ): Promise<Result | undefined> {
    try {
      return hasFailed ? undefined : await work();
    } catch (error) {
      signal.throwIfAborted();
      if (!hasFailed) {
        const lead = `The embedding model ${embedder.name} failed`;
        onNotice(`${lead}, so episodes are matched by words alone. ${messageOf(error)}`);
      }
      hasFailed = true;
      return undefined;
    }
  }

  return {
    compare: (situation, catalogue, signal) =>
      unlessFailed(signal, async () => {
        const text = embeddingText(situation);
        const query = queries.get(text) ?? (await embed([text], signal))[0]!;
        queries.set(text, query);

        // Siblings share one fill, and the caller who cancels it takes no one else along.
        firstFill ??= fill(catalogue, MOST_BEFORE_RECALL, signal).catch((error: unknown) => {
          firstFill = undefined;
          if (!signal.aborted) throw error;
        });
        await firstFill;
        signal.throwIfAborted();

        const vectors = await known();
        return { query, vectors: catalogue.outlines.map(({ id }) => vectors.get(id)) };
      }),

    catchUp: (catalogue, signal) =>
      unlessFailed(signal, () => fill(catalogue, MOST_AFTER_RUN, signal)),
  };
}
