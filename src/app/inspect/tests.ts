import { sourceFile } from '../../code/source-file';
import { locate } from '../../testing/locate-test';
import type { TestResult } from '../../testing/test-run';
import type { UnsavedFile } from '../../workspace/snapshot/unsaved';
import type { Ports } from '../ports';

export interface TestPlace {
  /** Counted from 1. A test that cannot be found in its file is put at the top. */
  readonly line: number;
  /** Several, for a table of cases. */
  readonly tests: readonly Pick<TestResult, 'id' | 'name'>[];
}

/** Where the tests with these ids are written. Those of other files are left out. */
export async function locateTests(
  { syntax }: Ports,
  { path, text }: UnsavedFile,
  ids: readonly string[],
): Promise<TestPlace[]> {
  const tests = ids.flatMap((id) => testIn(path, id) ?? []);
  if (tests.length === 0) return [];

  const definitions = await syntax.definitions(path, text);
  const file = sourceFile({ path, text, definitions, isRedacted: false });
  const byLine = new Map<number, TestPlace['tests']>();
  for (const test of tests) {
    const line = locate(test, file, [])[0]?.from ?? 1;
    byLine.set(line, [...(byLine.get(line) ?? []), { id: test.id, name: test.name }]);
  }
  return [...byLine].map(([line, placed]) => ({ line, tests: placed }));
}

/** A run keeps only the ids of the failures that it set aside, and an id starts with its file. */
function testIn(path: string, id: string): TestResult | undefined {
  const failed = { id, unit: path, status: 'failed' } as const;
  if (id === `${path} (loading)`) return { ...failed, kind: 'load', name: id };

  const start = `${path} > `;
  return id.startsWith(start)
    ? { ...failed, kind: 'test', name: id.slice(start.length) }
    : undefined;
}
