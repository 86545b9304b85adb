import { posix } from 'node:path';
import { sessionToolIn } from './plan/recognise';
import { folderHolds } from './project';
import { runnerNamed } from './runners/runners';
import { quote } from './shell';
import type { Step } from './step';
import type { TestResult } from './test-run';

/** A shell line that runs one test from the workspace's root, where its runner has a way. */
export function oneTestCommand(plan: readonly Step[], test: TestResult): string | undefined {
  if (test.kind !== 'test') return undefined;
  const isNamedBy = ({ line, folder }: Step): number =>
    Number(line.includes(posix.dirname(posix.relative(folder, test.unit))));

  return (
    plan
      .filter(({ role, folder }) => role === 'test' && folderHolds(folder, test.unit))
      // The runner is installed only in a session of tox or nox.
      .filter(({ source }) => !sessionToolIn(source))
      .sort((a, b) => b.folder.length - a.folder.length || isNamedBy(b) - isNamedBy(a))
      .map((step) => lineIn(step, test))
      .find((line) => line !== undefined)
  );
}

function lineIn(
  { runner, call, folder, preamble, env }: Step,
  test: TestResult,
): string | undefined {
  const path = posix.relative(folder, test.unit) || '.';
  const line = runnerNamed(runner).oneTest?.({ path, names: test.name.split(' > ') }, call);
  if (!line) return undefined;

  const entering = folder === '.' ? '' : `cd ${quote(folder)} && `;
  const variables = Object.entries(env)
    .filter(([name]) => !name.startsWith('npm_'))
    .map(([name, value]) => `${name}=${quote(value)} `);
  return entering + preamble + variables.join('') + line;
}
