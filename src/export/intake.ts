/** Decides which of a file's rules can become lessons. */
import { isUnfitToCommit, redactForCommit } from '../base/secrets/random-strings';
import { NEAR_DUPLICATE, similarityMeter, type similarity } from '../base/text/similarity';
import type { LessonContent, LessonReport } from '../library/lessons/lesson';
import { lessonId } from '../library/lessons/lesson-file';
import { wordsOfLesson } from '../library/lessons/relevance';
import { covers, matchRules, type RuleFile } from '../library/rule-files/matching';
import { lengthInWords, rulesIn, type Rule } from '../library/rule-files/rules';
import { scopeOf } from '../library/rule-files/scope';
import { unsafeBecause } from '../library/screen/screen';

export type FoundRule = Pick<Rule, 'line' | 'lastLine' | 'text'> & {
  readonly file: string;
  readonly paths: readonly string[];
} & IntakeResult;

type IntakeResult =
  /** It becomes this lesson, or has before. */
  | { readonly outcome: 'new' | 'known'; readonly lesson: string }
  | { readonly outcome: 'skipped'; readonly reason: string };

export interface Intake {
  readonly rules: readonly FoundRule[];
  readonly lessons: readonly LessonContent[];
}

export interface IntakeOptions {
  readonly library: readonly LessonReport[];
  /** Whether a rule's scope may match a file of the repository. */
  readonly mayMatch: (globs: readonly string[]) => boolean;
  /** How many more lessons the library may hold. */
  readonly room: number;
  readonly isWanted: (rule: Rule, lesson: string) => boolean;
}

export const LIBRARY_FULL = 'the library is full';

type Known = LessonContent & { readonly id: string };

/** A quarter of the tokens that a prompt has for all of its lessons, by default. */
const MOST_WORDS = 80;
const MOST_CHARACTERS = 640;

const COMMANDS =
  /^(?:use|no|never|avoid|prefer|always|don['’]t|run|keep|write|test|implement|follow)\b/i;
/** "`src/`: the source", or a link and nothing more. */
const ENTRY =
  /^(?:`[^`]+`|\[[^\]]+\]\([^)]*\)|@\S+|\S+\/)(?:,? `[^`]+`)*\s*(?:[:=→–—#(]|-+>? |$)|^[^`]{1,40}: `[^`]+`(?: \(.*\))?\.?$/;

export function takeIn(sources: readonly RuleFile[], options: IntakeOptions): Intake {
  const added: Known[] = [];
  const meter = similarityMeter();

  function admit(rule: Rule, lesson: Known, scopeFlaw: string | undefined): IntakeResult {
    const twin = added.find((one) => one.text === lesson.text && covers(one, lesson.paths));
    if (twin) return { outcome: 'skipped', reason: `it repeats ${twin.id}` };

    const reason =
      flawOf(rule) ??
      (isUnfitToCommit(wordsOfLesson(lesson)) ? 'it holds a secret' : undefined) ??
      scopeFlaw ??
      (added.length >= options.room ? LIBRARY_FULL : undefined) ??
      repetitionOf(lesson, [...options.library, ...added], meter);
    if (reason) return { outcome: 'skipped', reason };

    added.push(lesson);
    return { outcome: 'new', lesson: lesson.id };
  }

  const imported = options.library.filter((lesson) => lesson.imported !== undefined);
  const rules = sources.flatMap((file) => {
    const { paths, flaw } = scopeOf(file.path, file.text);
    const isIdle = paths.length > 0 && !options.mayMatch(paths);
    const scopeFlaw = flaw ?? (isIdle ? `no file matches ${paths.join(' or ')}` : undefined);
    const found = rulesIn(file.text);
    const matches = matchRules(found, { file, lessons: imported });

    return found.flatMap((rule): FoundRule[] => {
      const content = contentOf(rule, { imported: file.path, paths });
      const id = lessonId(content);
      if (!options.isWanted(rule, id)) return [];

      const known = matches.get(rule);
      const outcome: IntakeResult = known
        ? { outcome: 'known', lesson: known.id }
        : admit(rule, { ...content, id }, scopeFlaw);
      const { line, lastLine, text } = rule;
      return [{ file: file.path, line, lastLine, text: redactForCommit(text), paths, ...outcome }];
    });
  });
  return { rules, lessons: added };
}

function contentOf(rule: Rule, source: Pick<LessonContent, 'imported' | 'paths'>): LessonContent {
  const words = rule.heading?.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const domain = words
    .filter((word) => word !== 'and')
    .slice(0, 3)
    .join('-')
    .slice(0, 30);
  return {
    ...source,
    text: rule.text,
    status: 'trial',
    domain: domain || undefined,
    supersedes: [],
    original: rule.wording,
  };
}

function flawOf({ text, wording, heading = '', holdsBlock, isStep }: Rule): string | undefined {
  const unsafe =
    unsafeBecause(text) ?? (isUnfitToCommit(heading) ? 'its heading holds a secret' : undefined);
  if (unsafe) return unsafe;
  if (holdsBlock) return 'it holds a code block or a table';
  if (isStep) return 'it is one step of a procedure';
  if (wording.endsWith(':')) return 'it only introduces what follows';
  if (ENTRY.test(wording) && text === wording) return 'it is a reference, not advice';

  const words = lengthInWords(text);
  if (words > MOST_WORDS || text.length > MOST_CHARACTERS) return 'it is too long for a lesson';
  return words < (COMMANDS.test(text) ? 2 : 4) ? 'it is too short to be advice' : undefined;
}

/** Neighbours in one file may differ in a word and both be meant. */
function repetitionOf(
  content: LessonContent,
  lessons: readonly Known[],
  meter: typeof similarity,
): string | undefined {
  const twin = lessons.find(
    (lesson) =>
      lesson.imported !== content.imported &&
      covers(lesson, content.paths) &&
      meter(lesson.text, content.text) >= NEAR_DUPLICATE,
  );
  return twin && `it repeats ${twin.id}`;
}
