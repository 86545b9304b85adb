/** From similarities to the few episodes that a candidate sees. */
import { shortHash } from '../../base/hash';
import { count } from '../../base/text/text';
import { givesAway, type Secret } from '../answers';
import type { Config } from '../config';
import type { Catalogue } from './catalogue';
import { ageInDays, helpOf, recencyOf, type Episode, type Outline } from './episode';

export interface Ranked {
  readonly outline: Outline;
  /** Unpacks it. */
  readonly episode: () => Episode;
  readonly similarity: number;
  /** A chosen lesson came from one of its runs. */
  readonly promoted: boolean;
  readonly score: number;
}

export interface RankOptions {
  readonly config: Config['episodes'];
  readonly now: Date;
  readonly promoted: readonly string[];
  /** Its lessons are chosen closely, so the episodes of their runs need no likeness of their own. */
  readonly followsLessons?: boolean;
  /** Set for a practice task. */
  readonly secret?: Secret;
  readonly alreadyShown: readonly string[];
}

/** How many of the best are tried against the token cap. */
const SHORTLIST = 20;

/** Best first. The other signals scale the similarity, so none can lift an unrelated episode. */
export function rank(
  catalogue: Catalogue,
  similarities: Float32Array,
  options: RankOptions,
): Ranked[] {
  const { config, now } = options;
  const promotedRuns = new Set(options.promoted);
  const ranked: Ranked[] = [];

  catalogue.outlines.forEach((outline, at) => {
    const similarity = similarities[at] ?? 0;
    const promoted = outline.runs.some((run) => promotedRuns.has(run));
    const least = promoted && options.followsLessons ? config.minSimilarity : 0;
    const relevance = Math.max(least, similarity * (promoted ? 1 + config.lessonWeight : 1));
    if (relevance === 0 || relevance < config.minSimilarity) return;

    const merit =
      config.recencyWeight * recencyOf(outline, now, config.halfLifeDays) +
      config.rewardWeight * outline.reward +
      config.helpWeight * helpOf(outline);
    const episode = (): Episode => catalogue.episode(at);
    ranked.push({ outline, episode, similarity, promoted, score: relevance * (1 + merit) });
  });
  return ranked
    .filter((one) => mayBeShown(one, options))
    .sort((a, b) => b.score - a.score || (a.outline.id < b.outline.id ? -1 : 1));
}

/** An order that ignores the situation: a control, which shows what similarity is worth. */
export function rankBlindly(
  catalogue: Catalogue,
  options: RankOptions & { readonly order: 'random' | 'recent' },
): Ranked[] {
  const keyOf = ({ id, at }: Outline): string =>
    options.order === 'recent' ? at : shortHash(`${options.secret?.key} ${id}`);
  return catalogue.outlines
    .map((outline, at) => ({ outline, episode: () => catalogue.episode(at) }))
    .filter((one) => mayBeShown(one, options))
    .sort((a, b) => keyOf(b.outline).localeCompare(keyOf(a.outline)))
    .map((one) => ({ ...one, similarity: 0, promoted: false, score: 0 }));
}

/** The best edit that worked, then the best dead end, then further edits that worked. */
export function choose(
  ranked: readonly Ranked[],
  limits: { readonly most: number; readonly fits: (episodes: readonly Episode[]) => boolean },
): Ranked[] {
  const worked = ranked.filter(({ outline }) => outline.kind !== 'dead-end').slice(0, SHORTLIST);
  const failed = ranked.filter(({ outline }) => outline.kind === 'dead-end').slice(0, SHORTLIST);
  const chosen: Ranked[] = [];

  for (let turn = 0; chosen.length < limits.most && turn < limits.most + 2; turn++) {
    const taken = chosen.map((one) => one.episode());
    const next = (turn === 1 ? failed : worked).find((one) => {
      const episode = one.episode();
      return taken.every(({ diff }) => diff !== episode.diff) && limits.fits([...taken, episode]);
    });
    if (next) chosen.push(next);
  }
  return chosen;
}

const KIND_NAMES = { fix: 'A fix', progress: 'A partial fix', 'dead-end': 'A dead end' } as const;

/** "A fix from 3 days ago, 64% similar (shares toCents, invoice)." */
export function explain(
  ranked: Ranked,
  context: { readonly now: Date; readonly sharedWords: readonly string[] },
): string {
  const { similarity, promoted } = ranked;
  const episode = ranked.episode();
  const days = Math.floor(ageInDays(episode, context.now));
  const name = episode.source === 'commit' ? 'A commit' : KIND_NAMES[episode.kind];
  const age = days === 0 ? 'today' : `${count(days, 'day')} ago`;
  const shared = context.sharedWords.slice(0, 3).join(', ');
  const basis = shared ? `shares ${shared}` : 'by meaning';

  return [
    `${name} from ${age}, ${Math.round(similarity * 100)}% similar (${basis}).`,
    ...(promoted ? ['A chosen lesson came from its run.'] : []),
    ...(helpOf(episode) > 0 ? ['It helped when shown before.'] : []),
  ].join(' ');
}

function mayBeShown(
  { outline, episode }: Pick<Ranked, 'outline' | 'episode'>,
  { secret, alreadyShown }: RankOptions,
): boolean {
  return !alreadyShown.includes(outline.id) && !(secret && givesAway(episode(), secret));
}
