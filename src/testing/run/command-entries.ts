/** The results of whole commands, where an exit code says something that no report does. */
import { groupBy } from '../../base/collections';
import type { CommandResult } from '../../workspace/slots/slot';
import type { Entry, Part, Report } from '../runner';
import type { Step } from '../step';
import type { TestResult } from '../test-run';

export interface Expectations {
  readonly only?: readonly TestResult[];
  /** The names of the commands that have had a result before, so that their passing is one too. */
  readonly knownCommands: readonly string[];
}

const COVERAGE_THRESHOLD =
  /does not meet .*threshold|coverage threshold .* not met|Required test coverage .* not reached|Coverage failure: |coverage does not meet/i;
const NO_TESTS = /no tests? (files? )?(found|ran)|Ran 0 tests/i;

export function commandEntries(
  step: Step,
  result: CommandResult,
  report: Report,
  expectations: Expectations,
): Entry[] {
  const { parts = [] } = report;
  // A build that the script goes on from is as good as a check.
  const checks = parts.filter(
    ({ role }) => role === 'check' || (role === 'build' && result.exitCode === 0),
  );
  if (step.role === 'check') {
    const whole = { ...result, folder: step.folder };
    return [checkEntry(step, step.line, [...checks, whole])];
  }

  const redTests = parts.find(({ role, exitCode }) => role === 'tests' && exitCode !== 0);
  const exitCode = result.exitCode === 0 ? (redTests?.exitCode ?? 0) : result.exitCode;
  // A script that is told of no red test has failed for a reason of its own.
  const hasStrayError = report.hasStrayError || (redTests !== undefined && result.exitCode !== 0);
  const own = ownEntry(step, { ...result, exitCode }, { ...report, hasStrayError }, expectations);

  const others = expectations.only ? [] : checkEntries(step, checks, expectations);
  const namesake = others.find(({ name }) => name === step.line);
  if (!own || (namesake && own.status === 'passed')) return others;
  return [own, ...others.filter((entry) => entry !== namesake)];
}

function ownEntry(
  step: Step,
  result: CommandResult,
  { entries, complete, hasStrayError }: Report,
  { only, knownCommands }: Expectations,
): Entry | undefined {
  const { exitCode, output } = result;
  const entry = { kind: 'command', name: step.line, unit: step.folder } as const;
  const failed: Entry = { ...entry, status: 'failed', failure: failureOf(result) };
  const passed: Entry = { ...entry, status: 'passed' };

  if (step.runner === 'exit-code') return exitCode === 0 ? passed : failed;

  const isExcused =
    (complete && COVERAGE_THRESHOLD.test(output)) ||
    (only !== undefined && entries.length === 0 && NO_TESTS.test(output));
  const isExplained =
    complete && !hasStrayError && entries.some(({ status }) => status === 'failed');
  if (exitCode !== 0 && !isExcused && !isExplained) return failed;
  if (!complete && !isExcused) {
    return { ...failed, failure: `The tests ended before they were all reported.\n${output}` };
  }
  const hasPasses = entries.some(({ status }) => status === 'passed');
  return hasPasses && knownCommands.includes(step.line) ? passed : undefined;
}

/** A command that a loop runs several times is one result. */
function checkEntries(
  step: Step,
  checks: readonly Part[],
  { knownCommands }: Expectations,
): Entry[] {
  const titleOf = ({ name, folder }: Part): string =>
    folder === step.folder ? name : `${name} (in ${folder})`;
  const isResult = (part: Part): boolean =>
    part.isChecker || part.exitCode !== 0 || knownCommands.includes(titleOf(part));
  return [...groupBy(checks.filter(isResult), titleOf)].map(([name, runs]) =>
    checkEntry(step, name, runs),
  );
}

type Ending = Pick<CommandResult, 'exitCode' | 'output'> & { readonly timedOut?: boolean };

function checkEntry(
  step: Step,
  name: string,
  runs: readonly (Ending & Pick<Part, 'folder'>)[],
): Entry {
  const entry = { kind: 'command', name, unit: step.folder } as const;
  const red = runs.filter(({ exitCode }) => exitCode !== 0);
  if (red.length === 0) return { ...entry, status: 'passed' };
  const failure = red.map(failureOf).join('\n');
  return { ...entry, status: 'failed', failure, base: red[0]?.folder, checkOutputs: red };
}

function failureOf({ exitCode, output, timedOut }: Ending): string {
  const ending = timedOut ? 'ran out of time' : `exited with ${exitCode ?? 'a signal'}`;
  return `The command ${ending}.\n${output}`;
}
