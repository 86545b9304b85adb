/**
 * The code that a test can reach, going by names. What a test only loads says little, since nearly
 * every test of a project loads its settings.
 */
import { groupBy } from '../../base/collections';
import { importsOf } from '../../code/imported-files';
import { indexPaths } from '../../code/paths';
import { namesUsed, statementsOf, type Statement } from '../../code/statements';
import { functionNamesOf, titlesOf } from '../locate-test';
import { folderHolds, foldersWith, inFolder, type Project } from '../project';
import type { TestResult } from '../test-run';

export interface Reach {
  /** The test itself, with its hooks. */
  readonly own: string;
  /** The statements that it names, those that they name, and so on. */
  readonly used: readonly string[];
  /** The whole of each file that it loads. */
  readonly loaded: readonly string[];
}

const MOST_LOADED = 300;
/** Many tests reach the same statements. */
const namesByStatement = new WeakMap<Statement, readonly string[]>();
const HOOK = /\b(before(Each|All)?\(|set_?up\w*\(|pytestmark\b)|autouse=True/i;

export function createReach(project: Project): (test: TestResult) => Promise<Reach> {
  const index = indexPaths(project.files);
  const conftests = foldersWith(project, 'conftest.py');
  const outlines = new Map<string, { imports: string[]; statements: Statement[]; text: string }>();

  async function load(starts: readonly string[]): Promise<{ all: Statement[]; texts: string[] }> {
    const paths = new Set(starts);
    const files = [];
    for (const path of paths) {
      const text = await project.text(path);
      const outline = outlines.get(path) ?? {
        text,
        imports: importsOf({ path, text }, index),
        statements: statementsOf(path, text),
      };
      outlines.set(path, outline);
      files.push(outline);
      if (paths.size < MOST_LOADED) outline.imports.forEach((other) => paths.add(other));
    }
    return { all: files.flatMap((file) => file.statements), texts: files.map(({ text }) => text) };
  }

  return async (test) => {
    const words = `${test.name}\n${test.failure ?? ''}`.match(/[\w@./-]+/g) ?? [];
    const framed = words.filter((word) => project.has(word));
    const file = test.file ?? test.unit;
    const homes = project.has(file) ? [file] : framed;
    const fixtures = conftests
      .filter((folder) => folderHolds(folder, file))
      .map((folder) => inFolder(folder, 'conftest.py'));
    const { all, texts } = await load([...homes, ...fixtures, ...framed]);

    const atHome = all.filter(({ path }) => homes.includes(path));
    const written = atHome.filter((statement) => isTest(statement, test));
    const hooks = all.filter(
      ({ path, text }) => [...homes, ...fixtures].includes(path) && HOOK.test(text),
    );
    const own = [...(written.length > 0 ? written : atHome), ...hooks];
    return {
      own: own.map(({ text }) => text).join('\n'),
      used: usedBy(own, all).map(({ text }) => text),
      loaded: texts,
    };
  };
}

function isTest({ head, defines }: Statement, test: TestResult): boolean {
  const title = titlesOf(test).at(-1) ?? '';
  return (
    ['"', "'", '`'].some((quote) => head.includes(quote + title + quote)) ||
    functionNamesOf(test).some((name) => defines.includes(name))
  );
}

function usedBy(starts: readonly Statement[], all: readonly Statement[]): Statement[] {
  const definitions = groupBy(
    all.flatMap((statement) => statement.defines.map((name) => ({ name, statement }))),
    ({ name }) => name,
  );
  const reached = new Set(starts);
  for (const statement of reached) {
    const names = namesByStatement.get(statement) ?? [...new Set(namesUsed(statement))];
    namesByStatement.set(statement, names);
    for (const name of names) {
      for (const found of definitions.get(name) ?? []) reached.add(found.statement);
      definitions.delete(name);
    }
  }
  return [...reached].filter((statement) => !starts.includes(statement));
}
