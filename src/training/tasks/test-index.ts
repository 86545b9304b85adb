import { posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { asStem, stemOf } from '../../code/paths';
import type { TestResult } from '../../testing/test-run';
import type { Recipe } from './task';
import type { TestedTree } from './tested-tree';

/** Which names the passing tests use. */
export interface TestIndex {
  names(name: string): boolean;
  /** 0 for a file with a test beside it, 1 for another that a test names, and otherwise 2. */
  distanceTo(path: string): number;
  /** The tests worth running to see whether a recipe breaks anything. */
  likelyFor(recipe: Recipe): readonly TestResult[];
}

/**
 * A suite of more units than this is not run whole for each idea. It goes by size and not by
 * seconds, so that a slower machine mines the same tasks.
 */
const MOST_UNITS_RUN_WHOLE = 20;
const MOST_LIKELY_FILES = 6;

export async function indexTests(tested: TestedTree): Promise<TestIndex> {
  const { passing } = tested;
  const files = await Promise.all(
    [...groupBy(passing, ({ file, unit }) => file ?? unit)]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(async ([path, tests]) => {
        const text = `${path}\n${await tested.text(path)}`;
        const words = new Set(text.match(/\w+/g));
        const stems = new Set(text.match(/[\w-]+/g)?.map(asStem));
        return { path, tests, words, stems };
      }),
  );
  const allWords = new Set(files.flatMap(({ words }) => [...words]));
  const allStems = new Set(files.flatMap(({ stems }) => [...stems]));
  const folders = new Set(files.map(({ path }) => posix.dirname(path)));
  const isSmall = new Set(passing.map(({ unit }) => unit)).size <= MOST_UNITS_RUN_WHOLE;

  function likelyFor({ subjects, setup }: Recipe): readonly TestResult[] {
    if (isSmall) return passing;
    const names = subjects.flatMap((subject) => subject.split('.'));
    const scoreOf = ({ path, words, stems }: (typeof files)[number]): number =>
      2 * names.filter((name) => words.has(name)).length +
      Number(setup.some((edit) => stems.has(stemOf(edit.path)))) +
      3 * Number(setup.some((edit) => asStem(posix.basename(path)).includes(stemOf(edit.path)))) +
      Number(setup.some((edit) => posix.dirname(edit.path) === posix.dirname(path)));

    const likely = files
      .map((file) => ({ tests: file.tests, score: scoreOf(file) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, MOST_LIKELY_FILES);
    return likely.length > 0 ? likely.flatMap(({ tests }) => tests) : passing;
  }

  return {
    names: (name) => allWords.has(name),
    distanceTo: (path) =>
      folders.has(posix.dirname(path)) ? 0 : allStems.has(stemOf(path)) ? 1 : 2,
    likelyFor,
  };
}
