/** Which tests to run for a commit. Today's results tell how the runner groups them. */
import { posix } from 'node:path';
import { isCodePath, isTestPath } from '../../../base/source-kinds';
import { decodeText } from '../../../base/text/text';
import { enclosingIds } from '../../../testing/comparison';
import { functionNamesOf, titlesOf } from '../../../testing/locate-test';
import type { TestResult } from '../../../testing/test-run';
import type { Snapshot } from '../../../workspace/snapshot/snapshot';
import type { TestedTree } from '../tested-tree';
import type { Change } from './commit';

/** A fixture that more test files than this read bears on the suite as a whole. */
const MOST_READERS = 6;

/**
 * The units that the commit's changes to tests bear on; `undefined` where that cannot be told. There
 * are none if today's test command leaves them all out.
 */
export async function unitsOf(
  { parent, tests }: Change,
  { snapshot, baseline }: TestedTree,
): Promise<string[] | undefined> {
  const today = baseline.run.results;
  const units = new Set<string>();
  for (const { path } of tests.filter(({ after }) => after)) {
    const files = unitOf(path, today) ? [path] : await readersOf(path, parent);
    if (files.length > MOST_READERS) return undefined;
    for (const unit of files.flatMap((file) => unitOf(file, today) ?? [])) units.add(unit);
  }
  if (units.size === 0) return undefined;

  // Naming such a file to the runner would run tests that the user keeps out on purpose.
  const ran = new Set(today.map(({ unit }) => unit));
  const isLeftOut = (unit: string): boolean =>
    !ran.has(unit) &&
    snapshot.files.includes(unit) &&
    snapshot.files.some((path) => ran.has(path) && posix.extname(path) === posix.extname(unit));
  return [...units].filter((unit) => !isLeftOut(unit));
}

/** `undefined` for a file that holds no test, such as a helper. */
export function unitOf(path: string, today: readonly TestResult[]): string | undefined {
  const known = today.find(({ file, unit }) => file === path || unit === path);
  if (known) return known.unit;
  if (!isTestPath(posix.basename(path))) return undefined;
  const folder = posix.dirname(path);
  return today.some(({ unit }) => unit === folder) ? folder : path;
}

/** The test files that name a fixture: in full, or failing that without its extension. */
async function readersOf(path: string, snapshot: Snapshot): Promise<string[]> {
  const { base, name } = posix.parse(path);
  const skip = (file: string): boolean => !isTestPath(file) || !isCodePath(file);
  for (const texts of [[base], [`"${name}"`, `'${name}'`]]) {
    const found = await snapshot.search(texts, { limit: MOST_READERS + 1, perFile: 1, skip });
    if (found.length > 0) return found.map((match) => match.path);
  }
  return [];
}

/** What asks a runner for every test of these units. */
export function allOf(units: readonly string[]): TestResult[] {
  return units.map((unit) => ({ id: unit, kind: 'load', name: unit, unit, status: 'failed' }));
}

/** A test fails with any of its subtests, of which there may be tens of thousands. */
export function outermostTests(results: readonly TestResult[]): TestResult[] {
  const tests = results.filter(({ kind }) => kind === 'test');
  const ids = new Set(tests.map(({ id }) => id));
  return tests.filter(({ id }) => !enclosingIds(id).some((outer) => ids.has(outer)));
}

/** Those of the tests, from any commit, whose names are written in the snapshot's files. */
export async function writtenIn(
  snapshot: Snapshot,
  tests: readonly TestResult[],
): Promise<TestResult[]> {
  const paths = [...new Set(tests.map(({ file, unit }) => file ?? unit))];
  const texts = new Map<string, { text: string; words: Set<string> }>();
  for (const path of paths) {
    const text = decodeText((await snapshot.read(path)) ?? new Uint8Array());
    texts.set(path, { text, words: new Set(text.match(/\w+/g)) });
  }

  return tests.filter((test) => {
    const { text = '', words } = texts.get(test.file ?? test.unit) ?? {};
    const names = functionNamesOf(test);
    const titles = titlesOf(test);
    return names.length === titles.length
      ? names.every((name) => words?.has(name))
      : titles.every((title) => text.includes(title));
  });
}
