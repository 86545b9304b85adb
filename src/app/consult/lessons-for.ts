import { describeProblem } from '../../base/file-problem';
import { redactSecrets } from '../../base/secrets/secrets';
import type { LessonReport } from '../../library/lessons/lesson';
import { lessonIndexOf } from '../../library/lessons/lesson-index';
import { selectLessons } from '../../library/lessons/selection';
import { withStaleness } from '../../library/lessons/staleness';
import { withCall, type Call } from '../../solve/call';
import { gatherContext } from '../../solve/context/gather';
import type { SolveHost } from '../../solve/host';
import { checkRequest } from '../../solve/request';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { Ports } from '../ports';

export interface LessonsRequest {
  readonly task: string;
  /** Files, which need not exist yet, and folders. With none, the task's files are looked for. */
  readonly paths: readonly string[];
}

/** The lessons that a solve of this task would share out, settled ones first. */
export async function lessonsFor(
  ports: Ports,
  request: LessonsRequest,
  host: SolveHost,
): Promise<LessonReport[]> {
  checkRequest({ task: request.task });
  return withCall({ ports, host }, async (call) => {
    const { config, signal } = call;
    const library = await ports.store.library();
    for (const problem of [...(await ports.store.leftOut()), ...library.problems].slice(0, 5)) {
      host.emit({ type: 'notice', text: describeProblem(problem) });
    }
    if (!config.lessons.enabled) {
      host.emit({ type: 'notice', text: 'Lessons are switched off in .grpo/config.json.' });
    }
    if (!config.lessons.enabled || library.lessons.length === 0) return [];

    const { lessons, search } = lessonIndexOf(library);
    const snapshot = call.keep(await ports.workspace.snapshot({ signal, disposable: true }));
    const paths = await filesOf(call, request, snapshot);
    const { settled, trials } = selectLessons({
      lessons: await withStaleness(lessons, snapshot),
      relevance: search(
        [request.task, ...(request.paths.length > 0 ? request.paths : paths)].join('\n'),
      ),
      paths,
      files: [...paths, ...snapshot.files],
      // Nothing is measured here, so no proven lesson goes back on trial.
      config: { ...config.lessons, retrialShare: 0 },
      smallModel: false,
      random: call.random,
    });
    return [...settled, ...trials].map((one) => ({ ...one, text: redactSecrets(one.text) }));
  });
}

async function filesOf(
  { ports: { syntax }, config }: Call,
  { task, paths }: LessonsRequest,
  snapshot: Snapshot,
): Promise<string[]> {
  if (paths.length > 0) {
    const isInside = (file: string): boolean =>
      paths.some((folder) => folder === '.' || file.startsWith(`${folder}/`));
    return [...paths, ...snapshot.files.filter(isInside)];
  }
  const { files } = await gatherContext({
    snapshot,
    syntax,
    task,
    targets: [],
    files: [],
    budgetTokens: config.contextTokens,
  });
  return files.map(({ path }) => path);
}
