import type { Problem } from '../protocol/problem';
import type { SavedLesson } from '../protocol/sidebar';
import type { LessonEdit, LessonReport } from '../protocol/values';
import type { App } from './app';
import { confirmInDialog } from './dialog';
import { saveEditors } from './editors';
import { requireTrust, type Folder } from './folders';
import { refusalOf } from './problems';
import { refreshLibrary } from './refresh';

export async function editLesson(
  app: App,
  folder: Folder,
  change: { id: string; edit: LessonEdit },
): Promise<void> {
  const lesson = listed(folder, change.id);
  await saveEditors(folder.workspace, lesson ? [lesson.file] : []);

  await app.server.call('editLesson', change, { folder: folder.workspace });
  await refreshLibrary(app, folder);
}

export function saveLesson(
  app: App,
  folder: Folder,
  { id, edit }: { id: string | null; edit: LessonEdit },
): Promise<Problem | SavedLesson> {
  async function save(): Promise<SavedLesson> {
    if (id === null) return add(app, folder, edit);
    await editLesson(app, folder, { id, edit });
    return { kind: 'saved', id, known: false };
  }
  return refusalOf(save(), app.log);
}

export async function deleteLesson(app: App, folder: Folder, id: string): Promise<void> {
  requireTrust();
  const lesson = listed(folder, id);
  if (!lesson || !(await confirmDeletion(lesson))) return;

  await app.server.call('deleteLesson', id, { folder: folder.workspace });
  await refreshLibrary(app, folder);
}

export async function share(app: App, folder: Folder): Promise<void> {
  await app.server.call('share', null, { folder: folder.workspace });
  await refreshLibrary(app, folder);
}

async function add(app: App, folder: Folder, edit: LessonEdit): Promise<SavedLesson> {
  const lesson = { text: '', ...edit };
  const { id, known } = await app.server.call('addLesson', lesson, { folder: folder.workspace });
  await refreshLibrary(app, folder);
  return { kind: 'saved', id, known };
}

async function confirmDeletion({ text, file, supersedes }: LessonReport): Promise<boolean> {
  const consequences = [
    `This removes ${file}. Unlike a retired lesson, a deleted one can be learned again.`,
    ...(supersedes.length > 0 ? ['Any lesson that it replaced comes back.'] : []),
  ];
  const pressed = await confirmInDialog({
    question: 'Delete this lesson?',
    detail: `${text}\n\n${consequences.join(' ')}`,
    tone: 'warning',
    choices: ['Delete'],
  });
  return pressed !== null;
}

function listed(folder: Folder, id: string): LessonReport | undefined {
  const { library } = folder.state();
  return library.kind === 'loaded'
    ? library.report.lessons.find((one) => one.id === id)
    : undefined;
}
