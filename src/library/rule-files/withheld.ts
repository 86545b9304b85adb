/** A rule on trial goes to half of a group as a lesson, so its file must not give it to all. */
import { redactSecrets } from '../../base/secrets/secrets';
import { isRuleFile, mayHoldExport } from '../../workspace/export-paths';
import type { Config } from '../config';
import type { LessonReport } from '../lessons/lesson';
import { lessonIndexOf } from '../lessons/lesson-index';
import type { Library } from '../library';
import { blanked } from './markdown';
import { withoutBlocks } from './markers';
import { matchRules, type ImportedLesson, type RuleFile } from './matching';
import { rulesIn } from './rules';

/** An imported lesson. Those that are not withheld keep a similar one from taking their rule. */
export interface ImportedRule extends ImportedLesson {
  readonly isWithheld: boolean;
}

/**
 * A rule is withheld while it is on trial, once it is shown to hurt, and while a rewrite stands in
 * for it. When its lesson is approved, deleted, or retired for another reason, the file speaks again.
 */
export function importedRulesOf(lessons: readonly LessonReport[]): ImportedRule[] {
  const isReplaced = (id: string, seen: readonly string[]): boolean =>
    lessons
      .filter((one) => one.supersedes.includes(id) && !one.proposal && !seen.includes(one.id))
      .some((one) => one.status !== 'retired' || isReplaced(one.id, [...seen, id]));

  const isWithheld = ({ id, status, standing }: LessonReport): boolean =>
    status === 'trial' || standing === 'hurts' || (status === 'retired' && isReplaced(id, []));

  return lessons
    .filter(({ imported }) => imported !== undefined)
    .map((lesson) => {
      const { id, text, paths, imported, original } = lesson;
      return { id, text, paths, imported, original, isWithheld: isWithheld(lesson) };
    });
}

/** Whether a file is worth passing through `textForCandidates`. */
export function mayHoldRules(path: string, imported: readonly ImportedRule[]): boolean {
  return mayHoldExport(path) || isSourceOfRules(path, imported);
}

/**
 * A file's text as a candidate may see it: without exported lessons and withheld rules. Their
 * lines are left empty, so that every line keeps its number and its ending.
 */
export function textForCandidates(file: RuleFile, imported: readonly ImportedRule[]): string {
  const text = withoutBlocks(file.text);
  if (!imported.some((rule) => rule.isWithheld) || !isSourceOfRules(file.path, imported))
    return text;

  const matches = matchRules(rulesIn(text), { file, lessons: imported });
  const hidden = [...matches].filter(([, lesson]) => lesson.isWithheld).map(([rule]) => rule);
  const isHidden = (number: number): boolean =>
    hidden.some(({ line, lastLine }) => number >= line && number <= lastLine);
  return text
    .split('\n')
    .map((line, at) => (isHidden(at + 1) ? blanked(line) : line))
    .join('\n');
}

function isSourceOfRules(path: string, imported: readonly ImportedRule[]): boolean {
  return isRuleFile(path) || imported.some((rule) => rule.imported === path);
}

/** With lessons switched off, a rule's file is its only way to a candidate, so none is withheld. */
export function importedRulesIn(library: Library, config: Config): ImportedRule[] {
  return config.lessons.enabled ? importedRulesOf(lessonIndexOf(library).lessons) : [];
}

/** A file's text without secrets, exported lessons and rules on trial. Every line keeps its number. */
export function shareable(file: RuleFile, imported: readonly ImportedRule[]): string {
  return redactSecrets(textForCandidates(file, imported));
}
