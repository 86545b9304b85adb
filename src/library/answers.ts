/** What was learned on one practice task can hold the answer to another. */
import { changedLines, type Patch } from '../base/patch';
import type { Episode } from './episodes/episode';

/** A practice task, as far as lessons and episodes must keep clear of it. */
export interface Secret {
  readonly key: string;
  readonly reference: Patch;
  /** For a replay task: whether what was learned at this commit was there to be known. */
  readonly isEarlier?: (commit: string) => boolean;
}

/** Shorter lines are brackets and keywords. */
const SHORTEST_LINE = 8;

/**
 * A practice task is cut from the repository's history, so any past commit may hold its answer.
 * So may the diff of an edit to the same file, if only in the lines around the edit.
 */
export function givesAway(episode: Episode, { key, reference, isEarlier }: Secret): boolean {
  if (episode.source === 'commit' || episode.tasks.includes(key)) return true;
  if (isEarlier && episode.commit !== null && !isEarlier(episode.commit)) return true;

  const diffs = [episode, ...episode.followed].map(({ diff }) => diff).join('\n');
  if (copiesLineOf(reference, `${diffs}\n${episode.situation.failure}\n${episode.outcome}`))
    return true;

  const shown = new Set(diffs.split('\n').map((line) => squeezed(line.slice(1))));
  return reference
    .filter(({ path }) => diffs.includes(path))
    .flatMap((change) => changedLines(change).added.map(squeezed))
    .some((line) => line.length >= SHORTEST_LINE && shown.has(line));
}

/** A shorter line, such as `return null;`, is an idiom and not an answer. */
const SHORTEST_ANSWER = 24;

export function copiesLineOf(answer: Patch, text: string): boolean {
  return copiesAnyOf(addedLines(answer), text);
}

export function copiesAnyOf(lines: readonly string[], text: string): boolean {
  const isLogic = (line: string): boolean => !/^\s*(?:import|from|use)\b|require\(/.test(line);
  const written = squeezed(text);
  return lines
    .filter(isLogic)
    .map(squeezed)
    .some((line) => line.length >= SHORTEST_ANSWER && written.includes(line));
}

export function addedLines(patch: Patch): string[] {
  return patch.flatMap((change) => changedLines(change).added);
}

function squeezed(code: string): string {
  return code.replace(/[\s;]/g, '').replace(/["`]/g, "'");
}
