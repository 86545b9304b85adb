import type { FileProblem } from '../base/file-problem';
import { isUnfitToCommit } from '../base/secrets/random-strings';
import { concernsAbout, HOLDS_SECRET } from '../library/concerns';
import { listLessons } from '../library/edit-lessons';
import { wordsOfLesson } from '../library/lessons/relevance';
import { configOrDefaults } from '../library/store';
import { ownTaskProblems } from '../training/tasks/tasks';
import type { Ports } from './ports';

/** Files that cannot be read, and lessons that can be read but should not stay as they are. */
export async function checkLibrary(ports: Ports): Promise<FileProblem[]> {
  const { problems, instructions } = await ports.store.library();
  const { maxWords } = (await configOrDefaults(ports.store)).lessons;
  const lessons = await listLessons(ports, { findStale: true });

  const pages = [
    ...lessons.map((lesson) => ({ ...lesson, text: wordsOfLesson(lesson) })),
    ...instructions.map(({ id, text }) => ({ text, file: `.grpo/instructions/${id}.md` })),
  ];
  const secrets = pages.filter(({ text }) => isUnfitToCommit(text));
  const active = lessons.filter(({ status }) => status !== 'retired');
  const firstWith = new Map(active.toReversed().map((lesson) => [lesson.text, lesson]));

  const problem = (
    file: string,
    severity: FileProblem['severity'],
    message: string,
  ): FileProblem => ({
    file,
    line: 1,
    severity,
    message,
  });

  return [
    ...(await ports.store.leftOut()),
    ...problems,
    ...(await ownTaskProblems(ports)),
    ...secrets.map(({ file }) => problem(file, 'error', HOLDS_SECRET)),
    ...active.flatMap((lesson) => {
      const first = firstWith.get(lesson.text);
      const twin = first === lesson ? undefined : first;
      const concerns = concernsAbout(lesson, { twin, maxWords });
      return concerns.map(({ message }) => problem(lesson.file, 'warning', message));
    }),
  ];
}
