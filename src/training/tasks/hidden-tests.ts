import { posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { blockAt, holds, openersAbove, type Range } from '../../code/lines';
import { sourceFile, type SourceFile } from '../../code/source-file';
import { locate, titlesOf } from '../../testing/locate-test';
import type { TestResult } from '../../testing/test-run';
import { chooseHidden, joined, withoutLines, type Passage } from './hiding';
import type { Hidden } from './masking';
import type { Recipe } from './task';
import type { Tree } from './tree';

/** A file that holds hidden tests: as it is tested, and as a candidate sees it. */
export interface HiddenPart {
  readonly path: string;
  readonly real: string;
  readonly shown: string;
}

export interface Hiding extends Hidden {
  readonly hiddenParts: readonly HiddenPart[];
}

const DECLARATION = /^\s*(await )?(\w+\.)?(it|test|specify|describe|suite|context)\b/;

/** A shorter line, such as `});`, is in any text. */
const SHORTEST_TELLING_LINE = 12;

/** Chooses the tests to hide in a task's broken tree. One whose source cannot be cut out stays in view. */
export async function hideTests(
  tree: Tree,
  options: {
    readonly recipe: Recipe;
    readonly targets: readonly TestResult[];
    readonly results: readonly TestResult[];
  },
): Promise<Hiding> {
  const { recipe, targets, results } = options;
  const files = new Map<string, SourceFile>();
  const candidates: Passage[] = [];
  for (const [path, tests] of groupBy(targets, fileOf)) {
    const file = await openTestFile(tree, path);
    if (!file) continue;
    files.set(path, file);
    candidates.push(...tests.flatMap((test) => passageOf(test, file) ?? []));
  }

  const chosen = groupBy(chooseHidden(joined(candidates), recipe), ({ path }) => path);
  const hiding = {
    passages: [] as Passage[],
    lines: [] as string[],
    hiddenParts: [] as HiddenPart[],
  };
  for (const file of files.values()) {
    const passages = chosen.get(file.path);
    const shown = passages && (await cutOut(tree, file, passages));
    if (!passages || shown === undefined) continue;

    const neighbours = results.filter((test) => fileOf(test) === file.path);
    hiding.passages.push(...passages.map((passage) => withAllTests(passage, neighbours, file)));
    hiding.lines.push(...tellingLines(file, shown));
    hiding.hiddenParts.push({ path: file.path, real: file.text, shown });
  }
  return hiding;
}

function fileOf({ file, unit }: TestResult): string {
  return file ?? unit;
}

/** A stored snapshot would show the names and expected values of its file's tests. */
async function openTestFile(tree: Tree, path: string): Promise<SourceFile | undefined> {
  const stored = posix.join(posix.dirname(path), '__snapshots__', posix.basename(path));
  const text = await tree.text(path);
  if (text === undefined || tree.snapshot.files.includes(`${stored}.snap`)) return undefined;
  const definitions = await tree.syntax.definitions(path, text);
  return sourceFile({ path, text, definitions, isRedacted: false });
}

function passageOf(test: TestResult, file: SourceFile): Passage | undefined {
  if (test.kind !== 'test' || test.name.startsWith('doctest')) return undefined;
  const [found] = locate(test, file, []);
  const isFunction = file.definitions.some(
    ({ startLine, endLine, name }) =>
      startLine === found?.from && endLine === found.to && test.name.includes(name),
  );
  const place = isFunction ? found : found && declarationAround(found.from, test, file);
  if (!place) return undefined;

  let { from } = place;
  while (/^\s*(\/\/|\/?\*|# )/.test(file.lines[from - 2] ?? '')) from--;
  return { path: file.path, from, to: place.to, tests: [test] };
}

/** A title can also be found in a row of a table, and then it takes the call around that. */
function declarationAround(
  line: number,
  test: TestResult,
  { lines }: SourceFile,
): Range | undefined {
  const declares = (text = ''): boolean =>
    DECLARATION.test(text) && titlesOf(test).some((title) => text.includes(title));
  const opener = [line, ...openersAbove(lines, line)].find((one) => declares(lines[one - 1]));
  return opener === undefined ? undefined : blockAt(lines, opener);
}

/** A table's rows that pass go out of sight with those that fail. */
function withAllTests(passage: Passage, tests: readonly TestResult[], file: SourceFile): Passage {
  const isInside = (test: TestResult): boolean => holds(passage, passageOf(test, file)?.to ?? 0);
  return { ...passage, tests: tests.filter(isInside) };
}

async function cutOut(
  { syntax }: Tree,
  { path, text }: SourceFile,
  passages: readonly Passage[],
): Promise<string | undefined> {
  const after = withoutLines(text, passages);
  const shown = withoutLines(after, await syntax.orphanedImports(path, { before: text, after }));
  return (await syntax.parses(path, shown)) ? shown : undefined;
}

function tellingLines({ lines }: SourceFile, shown: string): string[] {
  return lines
    .map((line) => line.trim())
    .filter((line) => line.length >= SHORTEST_TELLING_LINE && !shown.includes(line));
}
