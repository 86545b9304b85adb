import type { Patch } from '../base/patch';
import type { Random } from '../base/random';
import { copiesLineOf } from '../library/answers';
import type { LessonIndex } from '../library/lessons/lesson-index';
import { indexLessons } from '../library/lessons/relevance';
import { isInPlay, selectLessons, type Selection } from '../library/lessons/selection';
import { withStaleness } from '../library/lessons/staleness';
import { withoutPlaces } from '../testing/failures';
import type { PreparedTask } from './candidates/prepared-task';
import type { TaskStatement } from './context/context';
import { rewriteOf } from './context/function-text';
import { useSitesOf } from './use-sites';

/**
 * Any failure may begin with these labels, and any unwritten function fails alike. Their words would
 * pick a lesson about errors for every task.
 */
const STOCK_FAILURE =
  /\bAssertionError(?: \[\w+\])?|\bError:|^.*(?:not ?(?:yet )?|un)implemented.*$/gim;

/** What lessons are matched against: the task, its failures, and the code that it is about. */
export function queryOf({ task, failures, context }: TaskStatement): string {
  const paths = context.files.map(({ path }) => path);
  const names = context.likelyFunctions.map(({ definition }) => definition.name);
  const imports = context.files
    .filter(({ role }) => role === 'source')
    .slice(0, 2)
    .flatMap(({ text }) => text.match(/^.*\b(?:import|require|use)\b.*$/gm)?.slice(0, 20) ?? []);
  const said = withoutPlaces(failures).replace(STOCK_FAILURE, '');
  return [task, said, ...paths, ...names, ...imports].join('\n');
}

/** The repository is searched only when there is a choice to make. */
async function relevanceOf(
  lessonIndex: LessonIndex,
  prepared: PreparedTask,
): Promise<Map<string, number>> {
  const { statement, testbed, model, config } = prepared;
  const inPlay = lessonIndex.lessons.filter(isInPlay);
  const [likelyFunction] = statement.context.likelyFunctions;
  const room = model.profile.small ? 1 : config.lessons.trialsPerGroup;
  if (!likelyFunction || inPlay.length <= room) return lessonIndex.search(queryOf(statement));

  const { comment, head } = await rewriteOf(likelyFunction, testbed.snapshot);
  const search = indexLessons(inPlay, await useSitesOf(inPlay, testbed.snapshot));
  return search(`${queryOf(statement)}\n${comment}${head}`);
}

/**
 * The lessons for one task. Only those about to be used are checked for staleness. None may quote
 * a practice task's reference, or come from a later commit than a replay task.
 */
export async function chooseLessons(
  lessonIndex: LessonIndex,
  prepared: PreparedTask,
  { random, reference = [] }: { readonly random: Random; readonly reference?: Patch },
): Promise<Selection> {
  const { statement, testbed, model, config } = prepared;
  if (!config.lessons.enabled) return { settled: [], trials: [] };

  const options = {
    relevance: await relevanceOf(lessonIndex, prepared),
    paths: statement.context.files.map(({ path }) => path),
    files: testbed.snapshot.files,
    config: config.lessons,
    smallModel: model.profile.small,
    random,
  };
  const isEarlier = testbed.replay?.isEarlier ?? (() => true);
  let lessons = lessonIndex.lessons.filter(
    ({ text, origin }) =>
      !copiesLineOf(reference, text) && (origin?.commits ?? []).every(isEarlier),
  );
  for (;;) {
    const selection = selectLessons({ ...options, lessons });
    const checked = await withStaleness(
      [...selection.settled, ...selection.trials],
      testbed.snapshot,
    );
    const stale = checked.filter(({ standing }) => standing === 'stale').map(({ id }) => id);
    if (stale.length === 0) return selection;
    lessons = lessons.filter(({ id }) => !stale.includes(id));
  }
}
