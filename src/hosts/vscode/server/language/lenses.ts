/** The lenses on a source file: its audit, the lessons that name it, and its tests that are known to fail. */
import type { CodeLens } from 'vscode-languageserver/node';
import { listSome } from '../../../../base/text/text';
import { matchesAny } from '../../../../library/lessons/paths';
import { isInPlay } from '../../../../library/lessons/selection';
import { SHOW_LESSONS, SOLVE, type LessonLink } from '../../protocol/language';
import type { TaskRequest } from '../../protocol/sidebar';
import { count } from '../../protocol/wording';
import { auditLenses } from './audit';
import { knownFailures } from './failures';
import { uriIn } from './folder';
import { effectOf } from './hover';
import { rangeOfLines, type OpenFile } from './open-file';

export async function lenses(file: OpenFile): Promise<CodeLens[]> {
  if (file.kind !== 'source') return [];
  return [
    ...(await auditLenses(file)),
    ...(file.folder.view.lessonLens ? await lessonLens(file) : []),
    // A repository can ship runs of its own making, so even reading them waits for trust.
    ...(file.trusted ? await failureLenses(file) : []),
  ];
}

/** A lesson with no paths applies everywhere, and a lens on every file would say nothing. */
async function lessonLens(file: OpenFile): Promise<CodeLens[]> {
  const { folder, path } = file;
  const links = (await folder.library()).lessons
    .filter((lesson) => isInPlay(lesson) && lesson.paths.length > 0)
    .filter(({ paths }) => matchesAny(paths, [path]))
    .map((lesson): LessonLink => ({
      uri: uriIn(folder, lesson.file),
      text: lesson.text,
      summary: `${lesson.status} · ${lesson.standing} · ${effectOf(lesson)}`,
    }));
  if (links.length === 0) return [];

  const title = `${count(links.length, 'lesson')} ${links.length === 1 ? 'applies' : 'apply'}`;
  const command = { title, command: SHOW_LESSONS, arguments: [links] };
  return [{ range: rangeOfLines(file, 1), command }];
}

async function failureLenses(file: OpenFile): Promise<CodeLens[]> {
  const { folder, path, text } = file;
  const places = await folder.engine.locateTests({ path, text }, await knownFailures(folder, path));

  return places.map(({ line, tests }) => {
    const names = listSome(tests.map(({ name }) => `"${name}"`));
    const task: TaskRequest = {
      task: `Make ${names} pass, in ${path}.`,
      targets: tests.map(({ id }) => id),
    };
    const command = {
      title: 'Solve with Lessons',
      tooltip: 'This failed when GRPO Lessons last ran the tests.',
      command: SOLVE,
      arguments: [task],
    };
    return { range: rangeOfLines(file, line), command };
  });
}
