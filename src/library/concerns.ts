/** Why a lesson that can be read should not stay as it is. `grpo check` and the editor share these. */
import { isUnfitToCommit } from '../base/secrets/random-strings';
import { wordCount } from '../base/text/text';
import type { Lesson, LessonReport } from './lessons/lesson';
import { unsafeBecause } from './screen/screen';

export interface Concern {
  readonly kind: 'unsafe' | 'stale' | 'hurts' | 'duplicate' | 'too-long';
  readonly message: string;
}

export const HOLDS_SECRET = 'This file seems to hold a secret. Remove it, and revoke it.';

export function concernsAbout(
  { text, standing, note }: LessonReport,
  { twin, maxWords }: { readonly twin?: Lesson; readonly maxWords: number },
): Concern[] {
  const concerns: Concern[] = [];
  const add = (kind: Concern['kind'], message: string): number => concerns.push({ kind, message });

  const unsafe = !isUnfitToCommit(text) && unsafeBecause(text);
  if (unsafe) add('unsafe', `This lesson looks unsafe: ${unsafe}. Reword or retire it.`);
  if (standing === 'stale') {
    add('stale', `This lesson is stale, and withheld. ${note} Update or retire it.`);
  }
  if (standing === 'hurts') {
    add('hurts', 'Candidates do measurably worse with this lesson. Reword or retire it.');
  }
  if (twin) {
    const likeness = twin.text === text ? 'repeats' : 'says much the same as';
    add('duplicate', `This lesson ${likeness} ${twin.id}. Retire one of them.`);
  }
  const words = wordCount(text);
  if (words > maxWords) {
    add('too-long', `This lesson has ${words} words. Models follow ${maxWords} or fewer better.`);
  }
  return concerns;
}
