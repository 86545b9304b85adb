import type { LessonReport } from '../lesson';

/** On fewer tasks than this, a low utility is mostly noise. */
const TRIED_ENOUGH = 5;

/** Past the cap, the tenth of the library to retire: stale trial lessons, then the least useful. */
export function lessonsToPrune(lessons: readonly LessonReport[], cap: number): LessonReport[] {
  const active = lessons.filter(({ status }) => status !== 'retired');
  if (active.length <= cap) return [];

  const isStale = ({ standing }: LessonReport): boolean => standing === 'stale';
  return active
    .filter(({ status, standing }) => status === 'trial' && standing !== 'helps')
    .filter((lesson) => isStale(lesson) || lesson.trials >= TRIED_ENOUGH)
    .sort((a, b) => Number(isStale(b)) - Number(isStale(a)) || a.utility - b.utility)
    .slice(0, Math.ceil(active.length / 10));
}
