import { posix } from 'node:path';
import { groupBy } from '../../core/collections';
import { stemOf } from '../../core/context/paths';
import type { Recipe } from '../../core/tasks/task';
import type { TestResult } from '../../core/test-run';
import type { Ground } from './ground';

/** Which names the passing tests use. */
export interface TestIndex {
  names(name: string): boolean;
  namesFile(path: string): boolean;
  /** The tests worth running to see whether a recipe breaks anything. */
  likelyFor(recipe: Recipe): readonly TestResult[];
}

/**
 * A suite of more units than this is not run whole for each idea. It goes by size and not by
 * seconds, so that a slower machine mines the same tasks.
 */
const MOST_UNITS_RUN_WHOLE = 20;
const MOST_LIKELY_FILES = 6;

export async function indexTests(ground: Ground): Promise<TestIndex> {
  const { passing } = ground;
  const files = await Promise.all(
    [...groupBy(passing, ({ file, unit }) => file ?? unit)]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(async ([path, tests]) => {
        const words = new Set(`${path}\n${await ground.text(path)}`.match(/\w+/g));
        return { path, tests, words };
      }),
  );
  const allWords = new Set(files.flatMap(({ words }) => [...words]));
  const isSmall = new Set(passing.map(({ unit }) => unit)).size <= MOST_UNITS_RUN_WHOLE;

  function likelyFor({ subjects, setup }: Recipe): readonly TestResult[] {
    if (isSmall) return passing;
    const names = subjects.flatMap((subject) => subject.split('.'));
    const scoreOf = ({ path, words }: (typeof files)[number]): number =>
      2 * names.filter((name) => words.has(name)).length +
      Number(setup.some((edit) => words.has(stemOf(edit.path)))) +
      3 * Number(setup.some((edit) => posix.basename(path).includes(stemOf(edit.path)))) +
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
    namesFile: (path) => allWords.has(stemOf(path)),
    likelyFor,
  };
}
