import type { LessonReport } from '../../protocol/values';

/** An empty field lets every lesson through. */
export interface Filter {
  readonly query: string;
  readonly domain: string;
  readonly status: string;
  readonly standing: string;
}

export const NO_FILTER: Filter = { query: '', domain: '', status: '', standing: '' };

export function isNarrowed({ domain, status, standing }: Filter): boolean {
  return Boolean(domain || status || standing);
}

/** The model has proposed this lesson in place of an approved one, or to retire it. */
export function awaitsDecision({ proposal, status, note, standing }: LessonReport): boolean {
  return Boolean(proposal) || (status === 'approved' && note !== undefined && standing !== 'stale');
}

/** Every word must occur somewhere, in any case. Parts of words count, so that typing narrows. */
export function matching(lessons: readonly LessonReport[], filter: Filter): LessonReport[] {
  const words = filter.query.toLowerCase().split(/\s+/).filter(Boolean);

  function hasWords({ text, domain = '', paths, id }: LessonReport): boolean {
    const searched = [text, domain, ...paths, id].join('\n').toLowerCase();
    return words.every((word) => searched.includes(word));
  }

  function hasStatus(lesson: LessonReport): boolean {
    return filter.status === 'proposed' ? awaitsDecision(lesson) : lesson.status === filter.status;
  }

  return lessons.filter(
    (lesson) =>
      (!filter.domain || lesson.domain === filter.domain) &&
      (!filter.status || hasStatus(lesson)) &&
      (!filter.standing || lesson.standing === filter.standing) &&
      hasWords(lesson),
  );
}
