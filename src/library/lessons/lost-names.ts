/** Which of the names in lessons the repository has lost. */
import { identifiersIn, symbolsIn } from '../../base/text/identifiers';
import { mayHoldExport } from '../../workspace/export-paths';
import type { Found, Repository } from '../../workspace/snapshot/repository';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import { defines, ownersOf } from './definitions';
import type { LessonReport } from './lesson';
import { repositoryFiles } from './repository-files';

/** A lesson, or a rule of another agent's. */
export type Advice = Pick<LessonReport, 'text' | 'status' | 'paths' | 'origin'>;

export interface Loss {
  /** A name that the repository had, and has no longer. */
  readonly name?: string;
  /** There may be one, and this clone cannot tell. */
  readonly isUnknown: boolean;
}

const NO_LOSS: Loss = { isUnknown: false };
const NOT_THE_LIBRARY = ['.', ':!*.grpo/*'];
/** Large files that define nothing are most of the cost of reading the past. */
const SOURCE = [
  ...NOT_THE_LIBRARY,
  ...['json', 'lock', 'yaml', 'md', 'mdc', 'txt', 'map', 'svg', 'min.js'].map(
    (end) => `:!*.${end}`,
  ),
];
/** A longer line is a bundle of other people's code. */
const LONGEST_LINE = 300;

/**
 * A learned lesson records the names that the repository held. Any other name was the repository's
 * if a commit defined it.
 */
export async function findLosses(
  lessons: readonly Advice[],
  snapshot: Snapshot,
): Promise<(lesson: Advice) => Loss> {
  const { absent, isCertain } = await findAbsent(lessons.flatMap(namesOf), snapshot);
  const absentFrom = (lesson: Advice): string[] =>
    namesOf(lesson).filter((name) => absent.has(name));
  if (!isCertain) return (lesson) => ({ isUnknown: absentFrom(lesson).length > 0 });

  const recordedLoss = ({ origin }: Advice): string | undefined =>
    origin?.symbols.find((name) => absent.has(name));
  const questions = lessons
    .filter((lesson) => recordedLoss(lesson) === undefined)
    .flatMap((lesson) => absentFrom(lesson).map((name) => ({ name, text: lesson.text })));
  const past = await findDefined(questions, snapshot.repository);

  return (lesson) => {
    const names = absentFrom(lesson);
    if (names.length === 0) return NO_LOSS;
    const name = recordedLoss(lesson) ?? names.find((one) => past.hadIt(one, lesson.text));
    return { name, isUnknown: name === undefined && !past.isComplete };
  };
}

/** Searches for all at once, and again for those that a common one may have crowded out. */
export async function symbolsPresent(
  symbols: readonly string[],
  snapshot: Snapshot,
): Promise<Set<string>> {
  const LIMIT = 200;
  const present = new Set<string>();
  let sought = [...new Set(symbols)];

  while (sought.length > 0) {
    // A lesson that was exported would otherwise vouch for its own names.
    const matches = await snapshot.search(sought, {
      limit: LIMIT,
      wholeWord: true,
      skip: mayHoldExport,
    });
    const seen = identifiersIn(matches.map(({ text }) => text).join('\n'));
    const found = sought.filter((symbol) => seen.has(symbol));
    for (const symbol of found) present.add(symbol);
    if (matches.length < LIMIT || found.length === 0) break;
    sought = sought.filter((symbol) => !present.has(symbol));
  }
  return present;
}

function namesOf({ text, origin }: Advice): string[] {
  return [...(origin?.symbols ?? []), ...symbolsIn(text)];
}

/** Those in no file, on the disk or off it. It is not certain while some files cannot be read. */
async function findAbsent(
  names: readonly string[],
  snapshot: Snapshot,
): Promise<{ absent: Set<string>; isCertain: boolean }> {
  const present = await symbolsPresent(names, snapshot);
  const absent = new Set(names.filter((name) => !present.has(name)));
  if (absent.size === 0 || !snapshot.repository) return { absent, isCertain: true };

  const checkout = await repositoryFiles(snapshot);
  const leftOut = new Set(checkout.leftOut.filter((path) => !mayHoldExport(path)));
  const { lines, isComplete } =
    leftOut.size > 0
      ? await snapshot.repository.search([...absent], NOT_THE_LIBRARY)
      : { lines: [], isComplete: true };
  for (const { text } of lines.filter(({ path }) => leftOut.has(path))) {
    for (const name of identifiersIn(text)) absent.delete(name);
  }
  return { absent, isCertain: isComplete && checkout.unseen.length === 0 };
}

interface Past {
  readonly hadIt: (name: string, lessonText: string) => boolean;
  readonly isComplete: boolean;
}

async function findDefined(
  questions: readonly { readonly name: string; readonly text: string }[],
  repository: Repository | undefined,
): Promise<Past> {
  if (!repository || questions.length === 0) return { hadIt: () => false, isComplete: true };

  const found = await searchAll(repository, {
    texts: questions.map(({ name }) => name),
    paths: SOURCE,
  });
  const homesOf = (name: string, { lines }: Found = found): string[] =>
    lines.flatMap(({ path, text }) =>
      text.length <= LONGEST_LINE && defines(text, name) ? path : [],
    );

  // The repository may once have had a `round` of its own, and that is not `Math.round`.
  const members = questions.filter(({ name }) => homesOf(name).length > 0);
  const owners = await searchAll(repository, {
    texts: members.flatMap(({ name, text }) => ownersOf(name, text)),
    paths: members.flatMap(({ name }) => homesOf(name)).map((path) => `:(literal)${path}`),
  });
  const owns = (owner: string, home: string): boolean =>
    homesOf(owner, owners).includes(home) || home.split(/[/.]/).includes(owner);

  return {
    hadIt(name, text) {
      const named = ownersOf(name, text);
      return homesOf(name).some(
        (home) => named.length === 0 || named.some((one) => owns(one, home)),
      );
    },
    isComplete: found.isComplete && owners.isComplete,
  };
}

async function searchAll(
  repository: Repository,
  search: { readonly texts: readonly string[]; readonly paths: readonly string[] },
): Promise<Found> {
  const [texts, paths] = [[...new Set(search.texts)], [...new Set(search.paths)]];
  if (texts.length === 0) return { lines: [], isComplete: true };
  const [now, past] = await Promise.all([
    repository.search(texts, paths),
    repository.searchPast(texts, paths),
  ]);
  return { lines: [...now.lines, ...past.lines], isComplete: now.isComplete && past.isComplete };
}
