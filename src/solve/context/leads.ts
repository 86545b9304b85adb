import { posix } from 'node:path';
import { isCodePath, isProductCode, isSample, isTestPath } from '../../base/source-kinds';
import { wordsOf } from '../../base/text/words';
import { textOf } from '../../code/lines';
import { mentionsIn } from '../../code/mentions';
import { isFolderModule, modulesNamed, stemOf, type PathIndex } from '../../code/paths';
import type { Clues, Explored, Lead } from './clues';
import { tellingWords } from './wording';

const MOST_PATH_MATCHES = 8;

/** The files that the clues name outright, or by convention. */
export function directLeads(clues: Clues, index: PathIndex): Lead[] {
  const { named, focus, mentions, traces, tests } = clues;
  const testPaths = [...new Set(tests.map(({ file }) => file.path))];
  const frames = traces.flat();
  const inTests = tests.flatMap((test) =>
    mentionsIn(textOf(test.file.lines, test), index, test.file.path),
  );
  const pathsOf = (places: readonly { path: string }[]): string[] => places.map(({ path }) => path);
  const leads = (paths: readonly string[], nearness: number, reason: string): Lead[] =>
    paths.map((path) => ({ path, nearness, reason }));

  return [
    ...leads(named, 1, 'named by you'),
    ...leads(testPaths, 1, 'holds a failing test'),
    ...leads(pathsOf(mentions), 1, 'named in the task'),
    ...leads(focus ? [focus.path] : [], focus?.selection ? 1 : 0.9, 'open in the editor'),
    ...leads(pathsOf(frames.filter(({ line }) => line)), 0.95, 'in a stack trace'),
    ...leads(pathsOf(frames.filter(({ path }) => isCodePath(path))), 0.85, 'named in a failure'),
    ...leads(
      testPaths.flatMap((path) => namesakesOf(path, index)),
      0.95,
      'named like a failing test',
    ),
    ...leads(pathsOf(inTests).filter(isCodePath), 0.9, 'named in a failing test'),
    ...leads(pathsMatching(clues.task, index), 0.55, 'named like words in the task'),
  ];
}

/** When no clue leads to any source, the top of the tree is the best place to start. */
export function lastResortLeads(index: PathIndex): Lead[] {
  return [...index.all]
    .filter((path) => isCodePath(path) && !isTestPath(path) && !/(^|\/)\.|\.config\./.test(path))
    .map((path) => ({ path, depth: path.split('/').length }))
    .sort((a, b) => a.depth - b.depth)
    .slice(0, MOST_PATH_MATCHES)
    .map(({ path }) => ({ path, nearness: 0.3, reason: 'near the top of the repository' }));
}

/** An index file only passes names on, so what it imports is as near as it is. */
export function importLeads(importer: Explored, wanted: ReadonlySet<string>): Lead[] {
  const { path: from, nearness, imports } = importer;
  const step = isFolderModule(from) ? 0.9 : isTestPath(from) ? 0.85 : 0.7;
  return imports.map((path) => {
    const isNeighbour = path.endsWith('.go') && posix.dirname(path) === posix.dirname(from);
    return {
      path,
      nearness: nearness * step * (wanted.has(stemOf(path)) ? 1 : 0.9),
      reason: isNeighbour ? `in the package of ${from}` : `imported by ${from}`,
    };
  });
}

/** `cart.ts` for `cart.test.ts`, `test_cart.py`, `CartTest.java` or `test/cart.js`. */
function namesakesOf(testPath: string, index: PathIndex): string[] {
  const name = posix
    .basename(testPath, posix.extname(testPath))
    .replace(/^test[_-]|[._-](test|spec)s?$|(Tests?|IT)$/, '');
  return modulesNamed(index, name, testPath)
    .filter((path) => !isTestPath(path) && !isSample(path))
    .slice(0, 1);
}

function pathsMatching(task: string, index: PathIndex): string[] {
  const words = tellingWords(task).slice(0, 40);
  const matches = [...index.all].flatMap((path) => {
    // Splitting every path into words is slow in a large repository, and this rules most out.
    const stem = stemOf(path);
    if (!words.some((word) => stem.includes(word))) return [];
    if (!isProductCode(path)) return [];

    const own = new Set(wordsOf(path));
    const shared = words.filter((word) => own.has(word)).length;
    return shared > 0 ? [{ path, score: shared + 1 / own.size }] : [];
  });
  return matches
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_PATH_MATCHES)
    .map(({ path }) => path);
}
