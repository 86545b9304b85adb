import type { Random } from '../../base/random';
import { sum } from '../../base/statistics';
import { estimateTokens } from '../../base/text/text';
import type { Config } from '../config';
import { WORKFLOW, worthOf, type LessonReport } from './lesson';
import { pathMatcher } from './paths';

export interface Selection {
  /** Approved or proven: every candidate gets them. */
  readonly settled: readonly LessonReport[];
  /** Each goes to a random half of the group. */
  readonly trials: readonly LessonReport[];
}

export interface SelectionOptions {
  readonly lessons: readonly LessonReport[];
  /** From `LessonSearch`, for the task at hand. */
  readonly relevance: ReadonlyMap<string, number>;
  /** The files that the task is about. */
  readonly paths: readonly string[];
  /** The repository's, which tell a name in brackets from a class. By default, the task's. */
  readonly files?: readonly string[];
  readonly config: Config['lessons'];
  readonly smallModel: boolean;
  readonly random: Random;
}

/** A lesson that shares only a stray word with the task scores under this. */
const LEAST_RELEVANCE = 0.1;
/** A small model obeys a lesson whether or not it applies, so it is given only close ones. */
const LEAST_FOR_SMALL_MODEL = 0.7;
const SCOPE_BONUS = 0.5;

export function isInPlay({ status, standing, proposal }: LessonReport): boolean {
  if (status === 'retired' || standing === 'stale' || proposal) return false;
  return status === 'approved' || standing !== 'hurts';
}

export function selectLessons(options: SelectionOptions): Selection {
  const { relevance, paths, files = paths, config, smallModel, random } = options;
  const inScope = options.lessons.filter(
    (lesson) =>
      isInPlay(lesson) &&
      (lesson.paths.length === 0 || paths.some(pathMatcher(lesson.paths, files))),
  );

  // How to run one test shares no word with a task. A small model runs nothing, and is spared it.
  const isMeantForTask = (lesson: LessonReport): boolean =>
    lesson.paths.length > 0 || (lesson.domain === WORKFLOW && !smallModel);
  const isRelevant = (lesson: LessonReport): boolean =>
    isMeantForTask(lesson) ||
    lesson.status === 'approved' ||
    (relevance.get(lesson.id) ?? 0) >= (smallModel ? LEAST_FOR_SMALL_MODEL : LEAST_RELEVANCE);
  const rank = (lesson: LessonReport): number =>
    (relevance.get(lesson.id) ?? 0) + (isMeantForTask(lesson) ? SCOPE_BONUS : 0) + merit(lesson);

  const most = smallModel ? config.perSmallPrompt : Infinity;
  const fitsWhole = fill(inScope, config, most).length === inScope.length;
  const ranked = (fitsWhole ? inScope : inScope.filter(isRelevant))
    .map((lesson) => ({ lesson, rank: rank(lesson) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ lesson }) => lesson);

  // Lessons on trial must not crowd out settled ones, but one always gets its turn.
  const [settled, unsettled] = [ranked.filter(isSettled), ranked.filter((one) => !isSettled(one))];
  const order = new Set([
    ...settled.slice(0, 1),
    ...unsettled.slice(0, 1),
    ...settled,
    ...unsettled,
  ]);
  const chosen = fill([...order], config, most);
  const trials = chosen.filter((lesson) => !isSettled(lesson));
  for (const lesson of chosen.filter((one) => isSettled(one) && one.status === 'trial')) {
    if (trials.length < config.trialsPerGroup && random() < config.retrialShare)
      trials.push(lesson);
  }
  return { settled: chosen.filter((lesson) => !trials.includes(lesson)), trials };
}

function isSettled({ status, standing }: LessonReport): boolean {
  return status === 'approved' || standing === 'helps';
}

/** An unproven lesson is ranked by what it may yet be worth, so that new ones get their turn. */
function merit(lesson: LessonReport): number {
  if (isSettled(lesson)) return worthOf(lesson);
  return worthOf({ ...lesson, utility: (lesson.interval?.[1] ?? 1) / 2 });
}

/** The first lessons that fit every limit. */
function fill(
  ranked: readonly LessonReport[],
  config: Config['lessons'],
  most: number,
): LessonReport[] {
  const chosen: LessonReport[] = [];
  for (const lesson of ranked) {
    const alike = chosen.filter((other) => isSettled(other) === isSettled(lesson));
    const places = isSettled(lesson) ? config.perPrompt : config.trialsPerGroup;
    if (chosen.length >= most || alike.length >= places) continue;
    const tokens = sum([...chosen, lesson].map(({ text }) => estimateTokens(text)));
    if (tokens <= config.tokenBudget) chosen.push(lesson);
  }
  return chosen;
}
