import { groupBy } from '../base/collections';
import { nearestFirst, stemOf } from '../code/paths';
import { quote } from '../testing/shell';
import type { TestResult } from '../testing/test-run';
import type { Testbed } from './scoring/testbed';
import type { Context, TestCommands } from './context/context';

/** The example is a target, or else a passing test of the likeliest code. */
export function testCommandsOf(testbed: Testbed, context: Context): TestCommands {
  const { suite, targets } = testbed;
  const all = suite.summary.commands.map(({ command, folder }) =>
    folder === '.' || folder === '' ? command : `(cd ${quote(folder)} && ${command})`,
  );
  for (const test of [...targets, ...passingNear(testbed, context.files[0]?.path ?? '')]) {
    const one = suite.commandFor(test);
    if (one) return { all: [...new Set(all)], one };
  }
  return { all: [...new Set(all)] };
}

function passingNear({ baseline, replay }: Testbed, path: string): TestResult[] {
  const passing = (replay?.examples ?? baseline.run.results).filter(
    ({ status }) => status === 'passed',
  );
  const byUnit = groupBy(passing, ({ unit }) => unit);
  const units = nearestFirst([...byUnit.keys()].sort(), path);
  const namesakes = units.filter((unit) => stemOf(unit).includes(stemOf(path)));
  return [...namesakes, ...units].flatMap((unit) => byUnit.get(unit) ?? []);
}
