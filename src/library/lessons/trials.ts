import { firstSeen } from '../../base/collections';
import { shortHash } from '../../base/hash';
import { mean } from '../../base/statistics';
import { passingEffortOf, type Effort } from '../evidence/effort';
import { eventsOf, type EvidenceEvent, type GroupEvent } from '../evidence/evidence';
import type { Library } from '../library';
import type { Lesson } from './lesson';

/** Evidence is about a wording: once a person rewrites a lesson, its record starts afresh. */
export function wordingOf(text: string): string {
  return shortHash(text.trim().replace(/\s+/g, ' '), 8);
}

export function subjectOf(lesson: string, wording: string): string {
  return `${lesson}@${wording}`;
}

/** One group as a randomised experiment on each lesson that some candidates had and some lacked. */
export interface Experiment {
  /** First-attempt rewards. Repairs have seen the failures, which blurs what a lesson did. */
  readonly rewards: readonly number[];
  readonly arms: readonly { readonly subject: string; readonly had: readonly boolean[] }[];
}

export interface GroupExperiment extends Experiment {
  /** `undefined` for a candidate that did not pass, since giving up early is no saving. */
  readonly efforts: readonly (Effort | undefined)[];
}

/**
 * A task counts once for each subject, by the first group that compared the two sides on it. Its
 * repeats would mostly come out the same, and prove the lesson for that task alone.
 */
export function experimentsIn({
  lessons,
  evidence,
}: Pick<Library, 'lessons' | 'evidence'>): GroupExperiment[] {
  const lineages = lineagesOf(lessons);
  const learnedOn = new Set(
    eventsOf(evidence, 'lesson-learned').map(({ lesson, task }) => `${lesson} ${task}`),
  );

  const cameFrom = (lesson: string, task: string): boolean =>
    (lineages.get(lesson) ?? [lesson]).some((id) => learnedOn.has(`${id} ${task}`));

  const isFirst = firstSeen();

  const experimentOf = (group: GroupEvent): GroupExperiment => {
    // The control lacks every lesson at once, so it says nothing of any one of them.
    const candidates = group.candidates.filter((candidate) => !candidate.control);
    const arms = group.trials
      .filter((lesson) => !cameFrom(lesson, group.task))
      .map((lesson) => ({
        subject: subjectOf(lesson, group.wordings[lesson] ?? ''),
        had: candidates.map((candidate) => candidate.lessons.includes(lesson)),
      }))
      .filter(hasBothSides)
      .filter(({ subject }) => isFirst(`${subject} ${group.task}`));
    return {
      rewards: candidates.map(({ firstReward }) => firstReward),
      efforts: candidates.map(passingEffortOf),
      arms,
    };
  };

  return eventsOf(evidence, 'group')
    .map(experimentOf)
    .filter(({ arms }) => arms.length > 0);
}

export function hasBothSides({ had }: Experiment['arms'][number]): boolean {
  return had.includes(true) && had.includes(false);
}

/** For each subject, its with-minus-without difference in each task, oldest first. */
export function differencesIn(experiments: readonly Experiment[]): Map<string, number[]> {
  const differences = new Map<string, number[]>();
  for (const { rewards, arms } of experiments) {
    for (const { subject, had } of arms) {
      const difference =
        mean(rewards.filter((_, index) => had[index])) -
        mean(rewards.filter((_, index) => !had[index]));
      if (!differences.has(subject)) differences.set(subject, []);
      differences.get(subject)?.push(difference);
    }
  }
  return differences;
}

/** How many candidates had each subject, on trial or not. */
export function usesIn(evidence: readonly EvidenceEvent[]): Map<string, number> {
  const uses = new Map<string, number>();
  for (const { candidates, wordings } of eventsOf(evidence, 'group')) {
    for (const lesson of candidates.flatMap((candidate) => candidate.lessons)) {
      const subject = subjectOf(lesson, wordings[lesson] ?? '');
      uses.set(subject, (uses.get(subject) ?? 0) + 1);
    }
  }
  return uses;
}

/** For each lesson, its own id and those of all that it is a rewrite of. */
export function lineagesOf(lessons: readonly Lesson[]): Map<string, string[]> {
  const parents = new Map(lessons.map(({ id, supersedes }) => [id, supersedes]));

  function lineageOf(id: string): string[] {
    // Files can be edited into a cycle, which the set ends.
    const lineage = new Set([id]);
    for (const one of lineage) for (const parent of parents.get(one) ?? []) lineage.add(parent);
    return [...lineage];
  }
  return new Map(lessons.map(({ id }) => [id, lineageOf(id)]));
}
