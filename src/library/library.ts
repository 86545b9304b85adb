import type { FileProblem } from '../base/file-problem';
import type { EvidenceEvent } from './evidence/evidence';
import type { Instruction, InstructionContent } from './instructions/instruction';
import type { Lesson, LessonContent, LessonEdit } from './lessons/lesson';

/** All that `.grpo/` holds for the team, and this user's waiting evidence. */
export interface Library {
  readonly lessons: readonly (Lesson & { readonly file: string })[];
  readonly instructions: readonly Instruction[];
  /** Sorted by time and id, each id once. In a large library, the first look at it is slow. */
  readonly evidence: readonly EvidenceEvent[];
  /** The ids of those events that git does not see yet. */
  readonly waiting: ReadonlySet<string>;
  readonly problems: readonly FileProblem[];
}

export interface LibraryChange {
  readonly addLessons?: readonly LessonContent[];
  /** Only a person's doing. */
  readonly editLessons?: readonly { readonly id: string; readonly edit: LessonEdit }[];
  /** Ids. Only a person's doing. */
  readonly deleteLessons?: readonly string[];
  readonly addInstructions?: readonly InstructionContent[];
  readonly events?: readonly EvidenceEvent[];
  /** Write out all waiting evidence, though no lesson or instruction file changes. */
  readonly share?: boolean;
}
