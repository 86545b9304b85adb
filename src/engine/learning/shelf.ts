import { withoutPlaces } from '../../core/failures';
import type { LessonReport } from '../../core/lesson';
import { copiesLineOf } from '../../core/lessons/grounding';
import { indexLessons, type LessonSearch } from '../../core/lessons/relevance';
import { reportLessons } from '../../core/lessons/report';
import { isInPlay, selectLessons, type Selection } from '../../core/lessons/selection';
import type { Library } from '../../core/library';
import type { Patch } from '../../core/patch';
import type { Random } from '../../core/random';
import type { Brief } from '../../core/context';
import { sightingsOf } from './sightings';
import { withStaleness } from './staleness';
import type { Arena } from '../solve/candidate';
import { rewriteOf } from '../context/rewrite';

/** The lessons with their evidence folded in, ready to be searched. */
export interface Shelf {
  readonly lessons: readonly LessonReport[];
  readonly search: LessonSearch;
}

const shelves = new WeakMap<Library['lessons'], Shelf & Pick<Library, 'evidence'>>();

/** Folded once for as long as the store's files are unchanged. */
export function shelfOf(library: Library): Shelf {
  const known = shelves.get(library.lessons);
  if (known?.evidence === library.evidence) return known;

  const search = known?.search ?? indexLessons(library.lessons);
  const shelf = { lessons: reportLessons(library), search, evidence: library.evidence };
  shelves.set(library.lessons, shelf);
  return shelf;
}

/** What lessons are matched against: the task, its failures, and the code that it is about. */
export function queryOf({ task, failures, context }: Brief): string {
  const paths = context.files.map(({ path }) => path);
  const names = context.suspects.map(({ definition }) => definition.name);
  const imports = context.files
    .filter(({ role }) => role === 'source')
    .slice(0, 2)
    .flatMap(({ text }) => text.match(/^.*\b(?:import|require|use)\b.*$/gm)?.slice(0, 20) ?? []);
  const said = withoutPlaces(failures).replace(/AssertionError(?: \[\w+\])?/g, '');
  return [task, said, ...paths, ...names, ...imports].join('\n');
}

/** The repository is searched only when there is a choice to make. */
async function relevanceOf(shelf: Shelf, arena: Arena): Promise<Map<string, number>> {
  const { brief, bench, model, config } = arena;
  const inPlay = shelf.lessons.filter(isInPlay);
  const [suspect] = brief.context.suspects;
  const room = model.profile.small ? 1 : config.lessons.trialsPerGroup;
  if (!suspect || inPlay.length <= room) return shelf.search(queryOf(brief));

  const { comment, head } = await rewriteOf(suspect, bench.snapshot);
  const search = indexLessons(inPlay, await sightingsOf(inPlay, bench.snapshot));
  return search(`${queryOf(brief)}\n${comment}${head}`);
}

/**
 * The lessons for one task. Only those about to be used are checked for staleness. None may quote
 * a practice task's reference.
 */
export async function chooseLessons(
  shelf: Shelf,
  arena: Arena,
  { random, reference = [] }: { readonly random: Random; readonly reference?: Patch },
): Promise<Selection> {
  const { brief, bench, model, config } = arena;
  if (!config.lessons.enabled) return { settled: [], trials: [] };

  const options = {
    relevance: await relevanceOf(shelf, arena),
    paths: brief.context.files.map(({ path }) => path),
    files: bench.snapshot.files,
    config: config.lessons,
    smallModel: model.profile.small,
    random,
  };
  let lessons = shelf.lessons.filter(({ text }) => !copiesLineOf(reference, text));
  for (;;) {
    const selection = selectLessons({ ...options, lessons });
    const checked = await withStaleness(
      [...selection.settled, ...selection.trials],
      bench.snapshot,
    );
    const stale = checked.filter(({ standing }) => standing === 'stale').map(({ id }) => id);
    if (stale.length === 0) return selection;
    lessons = lessons.filter(({ id }) => !stale.includes(id));
  }
}

export function sizeOf({ lessons }: Shelf): number {
  return lessons.filter(({ status }) => status !== 'retired').length;
}
