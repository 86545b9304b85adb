import { isSecretPath } from '../../base/secrets/secrets';
import { isTestPath } from '../../base/source-kinds';
import type { History, PastCommit } from '../../workspace/history';
import type { Config } from '../config';
import type { Episode } from './episode';
import type { EpisodeStore } from './episode-store';
import { notableEpisodes } from './notable';
import { absorb } from './retention';

export const DEFAULT_SEED_DEPTH = 500;

const SMALL = { maxFiles: 4, maxLines: 60 };

/** Prose, lock files, and hidden files such as CI settings and our own. */
const NOT_CODE = /\.(md|mdc|rst|txt|adoc|lock|sum|snap|svg)$|-lock\.\w+$|(^|\/)(\.|licen[cs]e)/i;
const CHORE = /^(revert|bump|release|wip|fixup!|squash!|v?\d+\.\d+|(chore|style|docs|ci|build)\b)/i;
const TRAILER = /^[\w-]+-(by|id):.*$/gim;

export interface SeedOptions {
  readonly history: History;
  readonly store: EpisodeStore;
  readonly config: Config['episodes'];
  /** How many commits to look back over. */
  readonly depth?: number;
  readonly now: () => Date;
  readonly signal: AbortSignal;
}

export interface Seeding {
  /** Small commits that changed source code. */
  readonly found: number;
  /** How many of them the store did not have. */
  readonly added: number;
}

/** Gives a new store something to recall. Seeding again adds only what is new. */
export async function seedFromCommits(options: SeedOptions): Promise<Seeding> {
  const { history, store, config, depth = DEFAULT_SEED_DEPTH, now, signal } = options;

  const episodes: Episode[] = [];
  for await (const commit of history.smallCommits({ ...SMALL, depth }, signal)) {
    episodes.push(...episodesOf(commit));
  }

  let added = 0;
  await store.change((stored) => {
    const change = absorb(stored, { episodes, showings: [] }, { config, now: now() });
    const known = new Set(stored.map(({ id }) => id));
    added = change.put.filter(({ id }) => !known.has(id)).length;
    return change;
  });
  return { found: episodes.length, added };
}

/** The message is the task, the changed tests are its targets, and the rest is the edit. */
function episodesOf({ id, at, message, files }: PastCommit): Episode[] {
  const code = files.filter(({ path }) => !NOT_CODE.test(path) && !isSecretPath(path));
  const source = code.filter(({ path }) => !isTestPath(path));
  if (source.length === 0 || CHORE.test(message)) return [];

  const situation = {
    task: message.replace(TRAILER, ''),
    targets: code.map(({ path }) => path).filter(isTestPath),
    files: source.map(({ path }) => path),
    failure: '',
  };
  const diff = source.map((file) => file.diff).join('');
  const attempts = [{ situation, diff, reward: 1, outcome: '', shown: [] }];
  const run = { run: id, task: id, commit: id, model: '', candidates: [{ attempts }] };
  return notableEpisodes(run, { at, window: 0 }).map((one) => ({ ...one, source: 'commit' }));
}
