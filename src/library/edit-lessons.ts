import { Fault } from '../base/fault';
import { findById } from '../base/find-by-id';
import { isUnfitToCommit } from '../base/secrets/random-strings';
import { isSameWording } from '../base/text/similarity';
import { withSnapshot } from '../workspace/workspace';
import { refuseToChange } from './lessons/known-lesson';
import { canGoStale, type AddedLesson, type LessonEdit, type LessonReport } from './lessons/lesson';
import { lessonId } from './lessons/lesson-file';
import { lessonIndexOf } from './lessons/lesson-index';
import { wordsOfLesson } from './lessons/relevance';
import { hasProposal } from './lessons/report';
import { withStaleness } from './lessons/staleness';
import { lineagesOf } from './lessons/trials';
import type { LibraryPorts } from './ports';
import { record } from './record';

/** A person may write more than the model, but every word is paid for in each prompt. */
const LONGEST_WORDING = 2000;

export async function listLessons(
  ports: LibraryPorts,
  options: { readonly findStale?: boolean },
): Promise<readonly LessonReport[]> {
  const { lessons } = lessonIndexOf(await ports.store.library());
  if (!options.findStale || !lessons.some(canGoStale)) return lessons;
  return withSnapshot(ports.workspace, (snapshot) => withStaleness(lessons, snapshot));
}

/** Best match first. */
export async function searchLessons(ports: LibraryPorts, query: string): Promise<LessonReport[]> {
  const relevance = lessonIndexOf(await ports.store.library()).search(query);
  const score = ({ id, text }: LessonReport): number =>
    relevance.get(id) ?? (text.toLowerCase().includes(query.toLowerCase()) ? 0.01 : 0);
  const lessons = await listLessons(ports, { findStale: true });
  return lessons.filter((lesson) => score(lesson) > 0).sort((a, b) => score(b) - score(a));
}

/** A person's lesson is approved unless they say otherwise. It never changes one that exists. */
export async function addLesson(
  ports: LibraryPorts,
  lesson: LessonEdit & { readonly text: string },
): Promise<AddedLesson> {
  refuseSecrets(wordsOfLesson(lesson), 'lesson');
  const content = {
    text: checkWording(lesson.text, 'lesson'),
    status: lesson.status ?? 'approved',
    domain: lesson.domain?.trim() || undefined,
    paths: lesson.paths ?? [],
    supersedes: [],
  };
  const { lessons } = lessonIndexOf(await ports.store.library());
  const twins = lessons.filter(({ text }) => isSameWording(text, content.text));
  const known = twins.find(({ status }) => status !== 'retired') ?? twins[0];
  if (known) {
    refuseToChange(known, content);
    return { ...known, known: true };
  }

  // A lesson keeps its first id when it is reworded, so these very words may find theirs taken.
  const id = lessonId(content);
  if (lessons.some((other) => other.id === id)) {
    throw new Fault(
      'usage',
      `That was the first wording of ${id}, which has been edited since.`,
      'Edit that lesson instead.',
    );
  }
  await record(ports, () => ({ addLessons: [content] }));
  return { ...(await findLesson(ports, id)), known: false };
}

export async function editLesson(
  ports: LibraryPorts,
  id: string,
  edit: LessonEdit,
): Promise<LessonReport> {
  const { lessons } = lessonIndexOf(await ports.store.library());
  const lesson = findById(lessons, id, 'lesson');
  refuseSecrets(wordsOfLesson(edit), 'lesson');
  const checked =
    edit.text === undefined ? edit : { ...edit, text: checkWording(edit.text, 'lesson') };
  refuseTwin(lesson, { text: checked.text, lessons });

  // The engine's retirement, or its proposal, is an event; it takes another to overrule it.
  const isDemoted = lesson.status === 'approved' && edit.status === 'trial';
  const isOpposed = lesson.note !== undefined || (isDemoted && hasProposal(lesson, lessons));
  const overrules = edit.status !== undefined && edit.status !== 'retired' && isOpposed;
  // While their files say "approved", a rewrite on trial would be a mere proposal again.
  const lineage = (isDemoted && lineagesOf(lessons).get(lesson.id)) || [];
  const replaced = lessons.filter(
    (other) => lineage.includes(other.id) && other.status === 'retired' && other.note,
  );
  await record(ports, () => ({
    editLessons: [
      { id: lesson.id, edit: checked },
      ...replaced.map((other) => ({ id: other.id, edit: { status: 'trial' as const } })),
    ],
    events: overrules ? [{ type: 'lesson-kept', lesson: lesson.id }] : [],
    share: overrules,
  }));
  return findLesson(ports, lesson.id);
}

function refuseTwin(
  lesson: LessonReport,
  { text = lesson.text, lessons }: { text?: string; lessons: readonly LessonReport[] },
): void {
  if (isSameWording(text, lesson.text)) return;
  const twin = lessons.find((one) => one.status !== 'retired' && isSameWording(one.text, text));
  if (!twin) return;
  const reason = `The lesson ${twin.id} says this already, so nothing was changed.`;
  throw new Fault('usage', reason, 'Retire one of the two, or use other words.');
}

/** Removes its file. Unlike a retired lesson, it can be learned again. */
export async function deleteLesson(ports: LibraryPorts, id: string): Promise<LessonReport> {
  const lesson = await findLesson(ports, id);
  // The start of an id can be all of one that is gone, and this cannot be taken back.
  if (lesson.id !== id) {
    const fix = `To delete ${lesson.id}, give its whole id.`;
    throw new Fault('usage', `No lesson has the id "${id}".`, fix);
  }
  await record(ports, () => ({
    deleteLessons: [id],
    // An old retirement would otherwise fall on the same words when they are learned again.
    events: lesson.contested ? [{ type: 'lesson-kept', lesson: id }] : [],
  }));
  return lesson;
}

/** Writes out the evidence that waits in `local/`, and tells how many events that was. */
export async function shareEvidence(ports: LibraryPorts): Promise<number> {
  const { waiting } = await ports.store.library();
  if (waiting.size > 0) await record(ports, () => ({ share: true }));
  return waiting.size;
}

async function findLesson(ports: LibraryPorts, id: string): Promise<LessonReport> {
  return findById(lessonIndexOf(await ports.store.library()).lessons, id, 'lesson');
}

/** What a person wrote, trimmed, unless it cannot be stored. */
export function checkWording(wording: string, noun: 'lesson' | 'instruction'): string {
  const text = wording.trim();
  if (text === '') throw new Fault('usage', `The ${noun} is empty.`, 'Write a sentence or two.');
  if (text.length > LONGEST_WORDING) {
    const reason = `The ${noun} has ${text.length} characters, and the limit is ${LONGEST_WORDING}.`;
    throw new Fault('usage', reason, 'Shorten it, or split it.');
  }
  refuseSecrets(text, noun);
  return text;
}

function refuseSecrets(text: string, noun: 'lesson' | 'instruction'): void {
  if (!isUnfitToCommit(text)) return;
  const reason = `The ${noun} seems to hold a secret, and it would be committed and sent to models.`;
  throw new Fault('usage', reason, 'Take out the secret, or any other long random string.');
}
