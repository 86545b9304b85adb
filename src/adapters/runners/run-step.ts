import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { TestResult } from '../../core/test-run';
import type { CommandResult, Slot } from '../workspace/slot';
import { environmentFor } from './environments/environment';
import { failureText, plainText } from './failure-text';
import type { SecretMask } from './masking';
import { needsNetwork } from './network-need';
import { quote } from './plan/shell';
import type { Step } from './plan/step';
import type { Project } from './project';
import type { Entry, Report } from './runner';
import { RUNNERS } from './runners';
import { rootsOf } from './slot-paths';
import { strayFiles, tracingEnvironment } from './stray-files';

export interface StepOptions {
  readonly project: Project;
  readonly slot: Slot;
  readonly mask: SecretMask;
  readonly timeoutMs: number;
  readonly only?: readonly TestResult[];
  /** Traces Node's imports too, which slows it down. */
  readonly trace?: boolean;
  /** The command as a whole failed at baseline, so its passing is a result too. */
  readonly failedBefore: boolean;
}

export interface StepOutcome extends CommandResult, Report {
  readonly step: Step;
  readonly strayFiles: readonly string[];
}

const COVERAGE_THRESHOLD =
  /does not meet .*threshold|coverage threshold .* not met|Required test coverage .* not reached|Coverage failure: |coverage does not meet/i;
const NO_TESTS = /no tests? (files? )?(found|ran)|Ran 0 tests/i;

export async function runStep(step: Step, options: StepOptions): Promise<StepOutcome> {
  const { project, slot, mask, only, timeoutMs } = options;
  const place = { project, step, slot, scratch: await mkdtemp(join(slot.scratch, 'step-')) };
  const { env, readable } = await environmentFor(place);
  const launch = await RUNNERS[step.runner].launch({ ...place, env, only });

  const result = await slot.run({
    line: keepingPythonPath(step.preamble + launch.line, place.scratch),
    folder: step.folder,
    env: { ...env, ...(options.trace && tracingEnvironment(place)), ...launch.env },
    onLine: launch.onLine,
    readable,
    timeoutMs,
  });
  const report = await launch.read();

  const roots = rootsOf(slot);
  const entries = [...report.entries, ...commandEntries(step, result, report, options)].map(
    ({ failure = '', base = step.folder, ...entry }): Entry =>
      entry.status === 'failed'
        ? {
            ...entry,
            failure: failureText(failure, { ...place, roots, base, mask }),
            ...(needsNetwork(failure, result) && { needsNetwork: true }),
          }
        : entry,
  );
  return {
    ...result,
    step,
    entries,
    complete: report.complete && result.exitCode !== null,
    output: mask(plainText(launch.output?.() ?? result.output, roots)),
    strayFiles: await strayFiles(place),
  };
}

/** `PYTHONPATH=src pytest` would drop the folder that holds our reporter. */
function keepingPythonPath(line: string, scratch: string): string {
  if (process.platform === 'win32') return line;
  return line.replace(/(?<=^|\s)PYTHONPATH=/g, (start) => `${start}${quote(scratch)}:`);
}

/** The command's own result, where its exit code says something that its report does not. */
function commandEntries(
  step: Step,
  { exitCode, output, timedOut }: CommandResult,
  { entries, complete, hasStrayError }: Report,
  { only, failedBefore }: StepOptions,
): Entry[] {
  const entry = { kind: 'command', name: step.line, unit: step.folder } as const;
  const ending = timedOut ? 'ran out of time' : `exited with ${exitCode ?? 'a signal'}`;
  const failure = `The command ${ending}.\n${output}`;
  const failed: Entry = { ...entry, status: 'failed', failure };
  const passed: Entry = { ...entry, status: 'passed' };

  if (step.runner === 'exit-code') return [exitCode === 0 ? passed : failed];

  const isExcused =
    (complete && COVERAGE_THRESHOLD.test(output)) ||
    (only !== undefined && entries.length === 0 && NO_TESTS.test(output));
  const isExplained = entries.some(({ status }) => status === 'failed') && !hasStrayError;
  if (exitCode !== 0 && !isExcused) return isExplained && complete ? [] : [failed];
  if (!complete && !isExcused) {
    return [{ ...failed, failure: `The tests ended before they were all reported.\n${output}` }];
  }
  return failedBefore && entries.some(({ status }) => status === 'passed') ? [passed] : [];
}
