import type { LessonReport } from '../../core/lesson';
import { selectLessons } from '../../core/lessons/selection';
import { describeProblem } from '../../core/library';
import { redactSecrets } from '../../core/secrets';
import type { Host } from '../api';
import { withCall, type Call } from '../call';
import { gatherContext } from '../context/gather';
import { shelfOf } from '../learning/shelf';
import { withStaleness } from '../learning/staleness';
import type { Ports, Snapshot } from '../ports';
import { checkRequest } from '../solve/request';
import type { LessonsRequest } from './api';

export async function lessonsFor(
  ports: Ports,
  request: LessonsRequest,
  host: Host,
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

    const { lessons, search } = shelfOf(library);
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
