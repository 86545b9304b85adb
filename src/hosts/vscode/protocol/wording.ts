/** Words that the sidebar and the extension's messages share. */
import { JOB_TABS, type Job, type JobQuestion } from './sidebar';
import type { Applied, LessonReport, Step } from './values';

/** What a job waits for the user to do. */
export const WAITING_FOR: Record<JobQuestion['kind'], string> = {
  confirm: 'Waiting for your answer',
  targets: 'Choose the targets',
  offer: 'Draft tests first?',
  draft: 'Review the tests',
  estimate: 'Confirm the estimate',
};

const STEPS: Record<Step, string> = {
  snapshot: 'Taking a snapshot…',
  model: 'Reaching the model…',
  baseline: 'Running your tests…',
  drafting: 'Drafting tests…',
  context: 'Gathering files…',
  candidates: 'Trying candidates…',
  review: 'Reviewing the patches…',
  learning: 'Learning…',
};

const JOBS: Record<Job['kind'], string> = {
  solve: 'Starting…',
  learn: 'Reading your fix…',
  doctor: 'Checking the setup…',
  evolve: 'Evolving…',
  practice: 'Practicing…',
  measure: 'Measuring…',
  audit: 'Auditing…',
  mine: 'Mining…',
  seed: 'Finding lessons…',
};

/** What a job is doing, in a few words. */
export function headline({ kind, step, question, cancelling }: Job): string {
  if (cancelling) return 'Stopping…';
  if (question) return WAITING_FOR[question.kind];
  // The other jobs go through the steps many times over, and tell their progress instead.
  return step && JOB_TABS[kind] === 'solve' ? STEPS[step] : JOBS[kind];
}

/** "1 test", "3 tests". */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** A difference in reward, in hundredths: "+4", "−11", "0". */
export function points(reward: number): string {
  const rounded = Math.round(reward * 100);
  if (rounded === 0) return '0';
  return `${rounded > 0 ? '+' : '−'}${Math.abs(rounded)}`;
}

/** "+21 points (+8 to +33)". */
export function pointsWithin(reward: number, [low, high]: readonly [number, number]): string {
  return `${points(reward)} points (${points(low)} to ${points(high)})`;
}

/** "saves about 4 steps", "adds about 30% to tokens". `undefined` until it has been measured. */
export function describeSavings({ savings }: Pick<LessonReport, 'savings'>): string | undefined {
  if (!savings) return undefined;
  const [steps, tokens] = [savings.steps, savings.tokens].map((saving) =>
    saving && (saving.interval[0] > 0 || saving.interval[1] < 0) ? saving : undefined,
  );

  const stepsSaved = steps ? Math.round(steps.share * steps.usual) : 0;
  if (stepsSaved > 0) return `saves about ${count(stepsSaved, 'step')}`;
  if (stepsSaved < 0) return `adds about ${count(-stepsSaved, 'step')}`;

  const percent = tokens ? Math.round(tokens.share * 100) : 0;
  if (percent > 0) return `saves about ${percent}% of tokens`;
  return percent < 0 ? `adds about ${-percent}% to tokens` : 'no clear effect on effort';
}

/** "a.js", or "3 files". */
export function nameFiles(paths: readonly string[]): string {
  return paths.length === 1 ? paths.join() : count(paths.length, 'file');
}

/** "a.js, b.js, c.js and 2 more" */
export function listFiles(paths: readonly string[]): string {
  const shown = paths.slice(0, 3).join(', ');
  return paths.length > 3 ? `${shown} and ${paths.length - 3} more` : shown;
}

export function candidateName(index: number): string {
  return `Candidate ${index + 1}`;
}

/** "Candidate 2 was applied to a.js." */
export function describeApplied({ candidate, paths }: Applied): string {
  const name = candidate === undefined ? 'A candidate' : candidateName(candidate);
  return `${name} was applied to ${nameFiles(paths)}.`;
}

export function untestedMerge({ merged }: Applied): string | null {
  if (merged.length === 0) return null;
  return `Your own edits to ${nameFiles(merged)} were merged in. The merged result is untested.`;
}
