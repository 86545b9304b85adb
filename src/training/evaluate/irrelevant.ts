/** The control for the mere presence of advice: it sounds like a lesson, and bears on no code. */
import type { Lesson } from '../../library/lessons/lesson';

const OPENINGS = [
  'When announcing a release, thank the contributors',
  'When scheduling a design review, invite the support team',
  'When updating the roadmap, date each entry',
  'When adding a slide to the onboarding deck, use the plain theme',
  'When renewing the project domain, file the receipt',
  'When ordering conference stickers, use the square logo',
  'When archiving meeting notes, sort them by quarter',
  'When replying to a press enquiry, copy the team inbox',
];

const CLAUSES = [
  ', if there is time',
  ', and post a short note afterwards',
  ', as the handbook asks',
  ', so that people in other time zones can follow along',
  ', even in a quiet week',
  ', since the yearly summary is put together from these',
];

/** One for each lesson, and as near to its length as whole clauses allow. */
export function irrelevantFor(lessons: readonly Lesson[]): Lesson[] {
  return lessons.map((lesson, index) => {
    let text = OPENINGS[index % OPENINGS.length] ?? '';
    for (let added = 0; ; added++) {
      const clause = CLAUSES[(index + added) % CLAUSES.length] ?? '';
      if (text.length + clause.length / 2 >= lesson.text.length) break;
      text += clause;
    }
    return {
      id: `irrelevant-${index}`,
      text: `${text}.`,
      status: 'trial',
      paths: [],
      supersedes: [],
    };
  });
}
