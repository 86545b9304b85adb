import type { LessonEdit, LessonReport } from '../../protocol/values';
import { useDrafts, type Drafts } from '../drafts';
import { splitPaths } from '../fields';

export interface Fields {
  readonly text: string;
  readonly domain: string;
  readonly paths: string;
}

export interface Draft {
  /** Each field as the user last saw it before typing there. */
  readonly original: Fields;
  /** Only the fields that were typed in. The others follow the lesson's file. */
  readonly typed: Partial<Fields>;
}

const FIELDS = ['text', 'domain', 'paths'] as const;

/** The id of a new lesson's draft. No file has an empty name. */
export const NEW = '';

/** The Solve and Lessons tabs share them, so an edit begun in one goes on in the other. */
export function useLessonDrafts(folder: string): Drafts<Draft> {
  return useDrafts(`drafts ${folder}`);
}

export function fieldsOf(lesson?: LessonReport): Fields {
  return {
    text: lesson?.text ?? '',
    domain: lesson?.domain ?? '',
    paths: lesson?.paths.join(', ') ?? '',
  };
}

export function startDraft(lesson?: LessonReport): Draft {
  return { original: fieldsOf(lesson), typed: {} };
}

/** A field that is typed back to what the file holds follows the file again. */
export function withTyping(
  { original, typed }: Draft,
  { field, value, onDisk }: { field: keyof Fields; value: string; onDisk: Fields },
): Draft {
  const isFirstTouch = typed[field] === undefined;
  const others = Object.fromEntries(Object.entries(typed).filter(([name]) => name !== field));
  return {
    original: isFirstTouch ? { ...original, [field]: onDisk[field] } : original,
    typed: value === onDisk[field] ? others : { ...others, [field]: value },
  };
}

/** Only the fields that differ, so that a teammate's change to another field stays. */
export function editBetween(before: Fields, after: Fields): LessonEdit {
  return {
    ...(after.text !== before.text && { text: after.text.trim() }),
    ...(after.domain !== before.domain && { domain: after.domain.trim() }),
    ...(after.paths !== before.paths && { paths: splitPaths(after.paths) }),
  };
}

/** The fields in which the file holds neither what the edit began from nor what was just saved. */
export function changedElsewhere({ original, typed }: Draft, onDisk: Fields): (keyof Fields)[] {
  const theirs = editBetween(original, onDisk);
  const ours = editBetween(original, { ...original, ...typed });
  return FIELDS.filter(
    (field) => field in theirs && JSON.stringify(theirs[field]) !== JSON.stringify(ours[field]),
  );
}
