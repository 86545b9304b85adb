/** Which failing tests a candidate does not get to see. */
import { seededRandom, shuffled } from '../../base/random';
import { foldedName } from '../../base/text/identifiers';
import { holds, overlaps, type Range } from '../../code/lines';
import { titlesOf } from '../../testing/locate-test';
import type { TestResult } from '../../testing/test-run';
import type { Recipe } from './task';

/** The lines that a test is written in. The rows of a table share theirs. */
export interface Passage extends Range {
  readonly path: string;
  readonly tests: readonly TestResult[];
}

/** Joins the passages that share a line, since they can only be hidden together. */
export function joined(passages: readonly Passage[]): Passage[] {
  const ordered = passages.toSorted(
    (a, b) => Number(a.path > b.path) - Number(a.path < b.path) || a.from - b.from,
  );
  const result: Passage[] = [];
  for (const next of ordered) {
    const last = result.at(-1);
    if (last?.path === next.path && overlaps(last, next)) {
      const tests = [...last.tests, ...next.tests];
      result[result.length - 1] = { ...last, to: Math.max(last.to, next.to), tests };
    } else {
      result.push(next);
    }
  }
  return result;
}

type Task = Pick<Recipe, 'id' | 'request' | 'subjects'>;

/**
 * A third of the passages that hold targets. Those that the request names stay, and so does the
 * plainest test, since the task has to be understood from something.
 */
export function chooseHidden(passages: readonly Passage[], task: Task): Passage[] {
  const [plainest] = plainestFirst(
    passages.flatMap(({ tests }) => tests),
    task,
  );
  const hideable = passages.filter(({ tests }) =>
    tests.every((test) => test !== plainest && !isNamedIn(task, test)),
  );
  const amount = Math.max(1, Math.floor(passages.length / 3));
  return shuffled(hideable, seededRandom(task.id)).slice(0, amount);
}

/** The tests that the request names, then those named for the function and its class, then the rest. */
export function plainestFirst(tests: readonly TestResult[], task: Task): TestResult[] {
  const names = task.subjects.map((subject) => foldedName(subject).split('.').reverse());

  const plainness = (test: TestResult): number =>
    4 * Number(isNamedIn(task, test)) +
    2 * Number(names.some(([own = '']) => foldedName(test.name).includes(own))) +
    Number(names.some(([, parent]) => parent && foldedName(test.name).includes(parent)));
  return tests.toSorted((a, b) => plainness(b) - plainness(a));
}

function isNamedIn({ request }: Task, test: TestResult): boolean {
  return request.includes(ownName(test));
}

/** A test's name without its groups. A very short one could be part of any text. */
export function ownName(test: TestResult): string {
  const title = titlesOf(test).at(-1) ?? '';
  return title.length >= 8 ? title : test.name;
}

/** Empties these lines. The others keep their numbers, which stack traces go by. */
export function withoutLines(text: string, ranges: readonly Range[]): string {
  const kept: string[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    const range = ranges.find((one) => holds(one, index + 1));
    // A Python class may not be left without a body.
    const opensBlock =
      range?.from === index + 1 && /^\s*class .*:$/.test(kept.findLast((one) => one.trim()) ?? '');
    if (opensBlock) kept.push(line.replace(/\S.*/, 'pass'));
    else kept.push(range ? '' : line);
  }
  return kept.join('\n');
}
