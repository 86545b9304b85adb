import { posix } from 'node:path';
import { sessionToolIn } from './plan/recognise';
import { folderHolds } from './project';
import { runnerNamed } from './runners/runners';
import { quote } from './shell';
import type { Step } from './step';
import type { TestResult } from './test-run';

/** A shell line that runs one test from the workspace's root, where its runner has a way. */
export function oneTestCommand(plan: readonly Step[], test: TestResult): string | undefined {
  const found = findLine(plan, test);
  if (!found) return undefined;

  const { folder, preamble, env } = found.step;
  const entering = folder === '.' ? '' : `cd ${quote(folder)} && `;
  const variables = Object.entries(env)
    .filter(([name]) => !name.startsWith('npm_'))
    .map(([name, value]) => `${name}=${quote(value)} `);
  return entering + preamble + variables.join('') + found.line;
}

/** The same as a plan, which gives only an exit code. A narrowed run takes in the test's whole file. */
export function oneTestPlan(plan: readonly Step[], test: TestResult): Step[] | undefined {
  const found = findLine(plan, test);
  if (!found?.step.call) return undefined;

  const { step, line } = found;
  const builds = plan.slice(0, plan.indexOf(step)).filter(({ role }) => role === 'build');
  return [...builds, { ...step, line, runner: 'exit-code' }];
}

function findLine(
  plan: readonly Step[],
  test: TestResult,
): { step: Step; line: string } | undefined {
  if (test.kind !== 'test') return undefined;
  const isNamedBy = ({ line, folder }: Step): number =>
    Number(line.includes(posix.dirname(posix.relative(folder, test.unit))));

  return (
    plan
      .filter(({ role, folder }) => role === 'test' && folderHolds(folder, test.unit))
      // The runner is installed only in a session of tox or nox.
      .filter(({ source }) => !sessionToolIn(source))
      .sort((a, b) => b.folder.length - a.folder.length || isNamedBy(b) - isNamedBy(a))
      .flatMap((step) => {
        const path = posix.relative(step.folder, test.unit) || '.';
        const names = test.name.split(' > ');
        const line = runnerNamed(step.runner).oneTest?.({ path, names }, step.call);
        return line ? [{ step, line }] : [];
      })
      .at(0)
  );
}
