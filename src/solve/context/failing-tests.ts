import { groupBy } from '../../base/collections';
import { isTestPath } from '../../base/source-kinds';
import { framesIn, type Mention } from '../../code/mentions';
import { nearestFirst, type PathIndex } from '../../code/paths';
import { functionNamesOf, locate, type FailingTest } from '../../testing/locate-test';
import type { TestResult } from '../../testing/test-run';
import type { Match } from '../../workspace/snapshot/search';
import type { Clues } from './clues';
import type { Repository } from './reader';

const MOST_TARGETS = 24;

/** Finds where the targets are written and where they failed. */
export async function findFailingTests(
  allTargets: readonly TestResult[],
  repository: Repository,
): Promise<Pick<Clues, 'targets' | 'tests' | 'traces'>> {
  const { reader, index } = repository;
  const targets = sampleOf(allTargets);
  const declarations = await searchDeclarations(targets, repository);
  const tests = new Map<string, FailingTest>();
  const traces: Mention[][] = [];

  for (const target of targets) {
    const frames = framesIn(target.failure ?? '', index, target.file ?? `${target.unit}/`);
    traces.push(frames);
    for (const path of filesOf(target, { frames, declarations, index })) {
      const file = await reader.open(path);
      for (const test of file ? locate(target, file, frames) : []) {
        const key = `${path}:${test.from}`;
        const anchors = new Set([...(tests.get(key)?.anchors ?? []), ...test.anchors]);
        tests.set(key, { ...test, anchors: [...anchors].slice(0, 6) });
      }
    }
  }
  return { targets, tests: [...tests.values()], traces };
}

/** The first of each unit, then the second of each, and so on. */
function sampleOf(targets: readonly TestResult[]): TestResult[] {
  return [...groupBy(targets, ({ unit }) => unit).values()]
    .flatMap((group) => group.map((target, turn) => ({ target, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, MOST_TARGETS)
    .map(({ target }) => target);
}

/** Runners of compiled languages tell a test's package, but not its file. */
async function searchDeclarations(
  targets: readonly TestResult[],
  { snapshot, index }: Repository,
): Promise<Match[]> {
  const texts = targets
    .filter((target) => target.kind === 'test' && !toldFile(target, index))
    .flatMap(declarationsOf);
  if (texts.length === 0) return [];
  return snapshot.search([...new Set(texts)], { limit: 500, wholeWord: true });
}

function declarationsOf(target: TestResult): string[] {
  return functionNamesOf(target).flatMap((name) =>
    ['func', 'fn', 'void', 'def', 'fun'].map((keyword) => `${keyword} ${name}`),
  );
}

function toldFile({ file, unit }: TestResult, index: PathIndex): string | undefined {
  return [file, unit].find((path) => path !== undefined && index.all.has(path));
}

function filesOf(
  target: TestResult,
  known: { frames: readonly Mention[]; declarations: readonly Match[]; index: PathIndex },
): string[] {
  const told = toldFile(target, known.index);
  if (told) return [told];

  const inFrames = known.frames.map(({ path }) => path).filter(isTestPath);
  const texts = target.kind === 'test' ? declarationsOf(target) : [];
  const declaring = known.declarations
    .filter(({ text }) => texts.some((declaration) => text.includes(`${declaration}(`)))
    .map(({ path }) => path);
  if (declaring.length === 0) return [...new Set(inFrames)].slice(0, 3);

  const inBoth = declaring.filter((path) => inFrames.includes(path));
  return [...inBoth, ...nearestFirst(declaring, `${target.unit}/`)].slice(0, 1);
}
