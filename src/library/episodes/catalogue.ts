/** The episodes at one moment: an outline of each to rank by, and the rest packed until it is needed. */
import { pack, unpack, type Packed } from '../../base/store/packed';
import type { Episode, Outline } from './episode';
import { indexEpisodes, searchable, type EpisodeIndex, type EpisodeWords } from './similarity';

export interface Catalogue {
  readonly outlines: readonly Outline[];
  /** By its position among the outlines. */
  episode(position: number): Episode;
  /** It unpacks them all, and so is for writers. */
  all(): Episode[];
  index(): EpisodeIndex;
}

/** Some episodes, as they are held and cached. */
export interface Volume {
  readonly outlines: Packed<Outline[]>;
  readonly pages: readonly Packed<Episode[]>[];
}

/** Enough to compress well, and few enough to unpack for the sake of one. */
const PER_PAGE = 32;

export function volumeOf(episodes: readonly Episode[]): Volume {
  const outlines = episodes.map(({ id, kind, reward, at, runs, use }) => ({
    id,
    kind,
    reward,
    at,
    runs,
    use,
  }));
  const pages = Array.from({ length: Math.ceil(episodes.length / PER_PAGE) }, (_, page) =>
    pack(episodes.slice(page * PER_PAGE, (page + 1) * PER_PAGE)),
  );
  return { outlines: pack(outlines), pages };
}

/** `remembered` may have the words from an earlier process. */
export function catalogueOf(
  volumes: readonly Volume[],
  remembered: (compute: () => EpisodeWords) => EpisodeWords = (compute) => compute(),
): Catalogue {
  const outlines: Outline[] = [];
  const pages: { readonly first: number; readonly packed: Packed<Episode[]> }[] = [];
  for (const volume of volumes) {
    const first = outlines.length;
    volume.pages.forEach((packed, page) => pages.push({ first: first + page * PER_PAGE, packed }));
    for (const outline of unpack(volume.outlines)) outlines.push(outline);
  }

  function* each(): Generator<Episode> {
    for (const { packed } of pages) yield* unpack(packed);
  }

  let open: { readonly first: number; readonly episodes: readonly Episode[] } | undefined;
  let index: EpisodeIndex | undefined;
  return {
    outlines,
    episode(position) {
      if (!open?.episodes[position - open.first]) {
        const { first, packed } = pages.findLast((page) => page.first <= position)!;
        open = { first, episodes: unpack(packed) };
      }
      return open.episodes[position - open.first]!;
    },
    all: () => [...each()],
    index: () => (index ??= searchable(remembered(() => indexEpisodes(each())))),
  };
}
