/** Finds an imported lesson's rule in its file again, after either may have been reworded. */
import { NEAR_DUPLICATE, similarityMeter, type similarity } from '../../base/text/similarity';
import type { Lesson } from '../lessons/lesson';
import { withoutEscapes } from './globs';
import type { Rule } from './rules';
import { scopeOf } from './scope';

export type ImportedLesson = Pick<Lesson, 'id' | 'text' | 'paths' | 'imported' | 'original'>;

export interface RuleFile {
  readonly path: string;
  readonly text: string;
}

/** One changed word leaves a rule of three with half of its words in common. */
const REWORDED = 0.5;
/** Above any similarity, so that rules which differ in one word each keep their own lesson. */
const SAME_WORDING = 2;
const SAME_TEXT = 3;

/**
 * The lesson that each rule stands for. The closest pairs are made first, and a lesson takes
 * several rules only if they are equally close. A copy of the rule in another file counts too.
 */
export function matchRules<Imported extends ImportedLesson>(
  rules: readonly Rule[],
  { file, lessons }: { readonly file: RuleFile; readonly lessons: readonly Imported[] },
): Map<Rule, Imported> {
  const scope = scopeOf(file.path, file.text).paths;
  const meter = similarityMeter();

  const pairs = lessons.flatMap((lesson) => {
    const isSource = lesson.imported === file.path;
    if (!isSource && !covers(lesson, scope)) return [];
    const unchanged = rules.filter(({ text }) => text === lesson.text);
    return (unchanged.length > 0 ? unchanged : rules)
      .map((rule) => ({ rule, lesson, closeness: closenessOf(rule, lesson, meter) }))
      .filter(({ closeness }) => closeness >= (isSource ? REWORDED : NEAR_DUPLICATE));
  });

  const matches = new Map<Rule, Imported>();
  const best = new Map<Imported, number>();
  for (const { rule, lesson, closeness } of pairs.sort((a, b) => b.closeness - a.closeness)) {
    if (matches.has(rule) || closeness < (best.get(lesson) ?? 0)) continue;
    matches.set(rule, lesson);
    best.set(lesson, closeness);
  }
  return matches;
}

/** Two packages may each have the same rule, and a lesson for one says nothing of the other. */
export function covers({ paths }: Pick<Lesson, 'paths'>, scope: readonly string[]): boolean {
  const own = paths.map(withoutEscapes);
  return own.length === 0 || (scope.length > 0 && scope.every((glob) => own.includes(glob)));
}

function closenessOf(
  rule: Rule,
  { text, original }: ImportedLesson,
  meter: typeof similarity,
): number {
  if (rule.text === text) return SAME_TEXT;
  if (original === undefined) return meter(rule.text, text);
  if (rule.wording === original) return SAME_WORDING + meter(rule.text, text) / 2;
  // Without its heading's words, which all of its neighbours share.
  return Math.max(meter(rule.wording, original), meter(rule.wording, text));
}
