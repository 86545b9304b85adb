import * as z from 'zod';
import type { FileProblem } from '../../base/file-problem';
import { cached, openCache } from '../../base/store/cache';
import { openParts } from '../../base/store/folder-parts';
import { LIMITS } from '../../base/store/limits';
import { explainingDiskErrors, LOCAL } from '../../base/store/local-folder';
import { withLock } from '../../base/store/lock';
import { openFile, type Format } from '../../base/store/stored-file';
import { openFolder } from '../../base/store/stored-folder';
import { versionedFormat, versionedJson } from '../../base/store/versioned';
import { catalogueOf, volumeOf, type Catalogue } from './catalogue';
import { episodeSchema, type Episode, type EpisodeChange } from './episode';
import type { Vector } from './vector';

/** This user's episodes. Reading creates no file but a cache, and any number of processes may write at once. */
export interface EpisodeStore {
  /** Returns the same catalogue for as long as they are unchanged on disk. */
  load(): Promise<{ catalogue: Catalogue; problems: readonly FileProblem[] }>;
  /** Decides on a change from the episodes as they are under the lock, and makes it durable. */
  change(decide: (episodes: readonly Episode[]) => EpisodeChange): Promise<void>;
  /** By episode id. Another model's vectors are left out. */
  vectors(model: string): Promise<Map<string, Vector>>;
  /** Adds these, in place of any of another model. */
  saveVectors(model: string, vectors: ReadonlyMap<string, Vector>): Promise<void>;
}

const EPISODES = `${LOCAL}/episodes`;
const VECTORS = `${LOCAL}/vectors`;
const BUCKETS = 64;

const episodeBucket = z.object({ episodes: z.array(episodeSchema) });
const vectorBucket = z.object({ model: z.string(), vectors: z.record(z.string(), z.string()) });

export function openEpisodeStore({ root }: { root: string }): EpisodeStore {
  const common = { root, extensions: ['.json'], maxFiles: 4 * BUCKETS };
  const format = formatOf(episodeBucket);
  const readVolumes = openParts({
    ...common,
    folder: EPISODES,
    format,
    sharedStart: Infinity,
    summarise: (files) =>
      volumeOf(
        files.flatMap(({ file, value }) =>
          // A stray copy of a file would count its episodes twice.
          value.episodes.filter(({ id }) => fileOf(EPISODES, id) === file),
        ),
      ),
    cacheName: 'episodes',
  });
  const vectorFolder = openFolder({ ...common, folder: VECTORS, format: formatOf(vectorBucket) });
  let latest: { readonly content: string; readonly catalogue: Catalogue } | undefined;
  const locked = (work: () => Promise<void>): Promise<void> =>
    explainingDiskErrors(() => withLock({ root, name: 'episodes' }, work));

  async function load(): ReturnType<EpisodeStore['load']> {
    const { parts, problems, isLarge } = await readVolumes();
    const { summaries, content } = parts;
    if (latest?.content === content) return { catalogue: latest.catalogue, problems };

    const cache = await openCache(root, { name: 'words', isNeeded: isLarge });
    const catalogue = catalogueOf(summaries, (compute) =>
      cached(cache, { name: 'episodes', key: content }, compute),
    );
    latest = { content, catalogue };
    return { catalogue, problems };
  }

  async function apply({ put, remove }: EpisodeChange): Promise<void> {
    const replaced = new Set([...remove, ...put.map(({ id }) => id)]);

    for (const name of new Set([...replaced].map((id) => fileOf(EPISODES, id)))) {
      const file = openFile({ root, file: name, format });
      const { value, flaws } = await file.read();
      // It may be a later release's. `load` reports it, and it stays until a person deletes it.
      if (flaws.length > 0) continue;

      const episodes: Episode[] = [
        ...(value?.episodes ?? []).filter(({ id }) => !replaced.has(id)),
        ...put.filter(({ id }) => fileOf(EPISODES, id) === name),
      ];
      await file.write(versionedJson({ episodes }));
    }
  }

  async function vectors(model: string): Promise<Map<string, Vector>> {
    const { files } = await vectorFolder.read();
    const encoded = files.flatMap(({ value }) =>
      value.model === model ? Object.entries(value.vectors) : [],
    );
    return new Map(encoded.map(([id, text]) => [id, new Int8Array(Buffer.from(text, 'base64'))]));
  }

  /** Vectors are a cache: a damaged file is replaced, and those of evicted episodes fall away. */
  async function saveVectors(model: string, fresh: ReadonlyMap<string, Vector>): Promise<void> {
    const alive = new Set((await load()).catalogue.outlines.map(({ id }) => id));

    for (const name of new Set([...fresh.keys()].map((id) => fileOf(VECTORS, id)))) {
      const file = vectorFolder.file(name);
      const { value } = await file.read();
      const encoded = new Map(Object.entries(value?.model === model ? value.vectors : {}));

      for (const [id, vector] of fresh) {
        if (fileOf(VECTORS, id) === name) encoded.set(id, Buffer.from(vector).toString('base64'));
      }
      const kept = Object.fromEntries([...encoded].filter(([id]) => alive.has(id)));
      await file.write(versionedJson({ model, vectors: kept }));
    }
  }

  return {
    load,
    vectors,
    change: (decide) => locked(async () => apply(decide((await load()).catalogue.all()))),
    saveVectors: (model, fresh) => locked(() => saveVectors(model, fresh)),
  };
}

function fileOf(folder: string, id: string): string {
  return `${folder}/${parseInt(id.slice(0, 2), 16) % BUCKETS}.json`;
}

function formatOf<Value>(schema: z.ZodType<Value>): Format<Value> {
  return versionedFormat({
    maxBytes: LIMITS.episodeFileBytes,
    read: (file) => schema.safeParse(file).data,
    damaged: 'The file is damaged. Delete it.',
  });
}
