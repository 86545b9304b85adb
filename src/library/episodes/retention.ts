/** How the store takes in a run: credit, collapse, then eviction. */
import { mean } from '../../base/statistics';
import type { Config } from '../config';
import { helpOf, recencyOf, type Episode, type EpisodeChange, type FinishedRun } from './episode';

const RUNS_KEPT = 20;

/** Reward counts half, so that a fresh dead end can still displace a fix that has grown old. */
const REWARD_PRIORITY = 0.5;

export interface Showing {
  readonly episode: string;
  /** `null` when no sibling went without episodes at that step. */
  readonly gain: number | null;
}

/** Each attempt that saw episodes is held against those of the same step that never saw any. */
export function showingsOf({ candidates }: FinishedRun): Showing[] {
  const rise = (attempts: readonly { reward: number }[], step: number): number =>
    (attempts[step]?.reward ?? 0) - (attempts[step - 1]?.reward ?? 0);

  return candidates.flatMap(({ attempts }) =>
    attempts.flatMap(({ shown }, step) => {
      const controls = candidates
        .map((other) => other.attempts.slice(0, step + 1))
        .filter((steps) => steps.length > step && steps.every((one) => one.shown.length === 0));
      const gain = rise(attempts, step) - mean(controls.map((steps) => rise(steps, step)));
      const bounded = Math.max(-1, Math.min(1, gain));
      return shown.map((episode) => ({ episode, gain: controls.length > 0 ? bounded : null }));
    }),
  );
}

export function absorb(
  stored: readonly Episode[],
  news: { readonly episodes: readonly Episode[]; readonly showings: readonly Showing[] },
  options: { readonly config: Config['episodes']; readonly now: Date },
): EpisodeChange {
  const all = new Map(stored.map((episode) => [episode.id, episode]));
  const before = new Set(stored);

  for (const { episode: id, gain } of news.showings) {
    const episode = all.get(id);
    if (episode) all.set(id, credited(episode, gain));
  }
  for (const episode of news.episodes) {
    const twin = all.get(episode.id);
    all.set(episode.id, twin ? collapsed(twin, episode) : episode);
  }

  const remove = overflow([...all.values()], options);
  for (const id of remove) all.delete(id);
  return { put: [...all.values()].filter((episode) => !before.has(episode)), remove };
}

function credited(episode: Episode, gain: number | null): Episode {
  const { use } = episode;
  return {
    ...episode,
    use: {
      shown: use.shown + 1,
      compared: use.compared + (gain === null ? 0 : 1),
      gain: use.gain + (gain ?? 0),
    },
  };
}

/** The later run's edit stays, since it fits today's code; within a run, the more telling one. */
function collapsed(old: Episode, fresh: Episode): Episode {
  const isSameRun = old.runs.includes(fresh.run);
  if (isSameRun && compareTwins(fresh, old) >= 0) return old;
  if (fresh.at < old.at) return { ...old, tasks: [...new Set([...old.tasks, ...fresh.tasks])] };

  return {
    ...fresh,
    runs: [...new Set([...old.runs, fresh.run])].slice(-RUNS_KEPT),
    tasks: [...new Set([...old.tasks, ...fresh.tasks])],
    use: old.use,
  };
}

function compareTwins(a: Episode, b: Episode): number {
  const reached = (episode: Episode): number =>
    Math.max(episode.reward, ...episode.followed.map(({ reward }) => reward));
  return reached(b) - reached(a) || a.diff.length - b.diff.length;
}

function overflow(
  episodes: readonly Episode[],
  { config, now }: { readonly config: Config['episodes']; readonly now: Date },
): string[] {
  if (episodes.length <= config.capacity) return [];

  const priorityOf = (episode: Episode): number =>
    REWARD_PRIORITY * episode.reward +
    helpOf(episode) +
    recencyOf(episode, now, config.halfLifeDays);
  return episodes
    .map((episode) => ({ id: episode.id, priority: priorityOf(episode) }))
    .sort((a, b) => b.priority - a.priority)
    .slice(config.capacity)
    .map(({ id }) => id);
}
