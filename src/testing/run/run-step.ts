import { existsSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters as withoutColours } from 'node:util';
import type { CommandResult, Slot } from '../../workspace/slots/slot';
import { environmentFor } from '../environments/environment';
import { findingsIn } from '../findings';
import { observe, type Stall, type Watch } from '../hangs';
import type { SecretMask } from '../masking';
import { followParts } from '../parts/follow';
import { hasParts } from '../parts/roles';
import type { Project } from '../project';
import type { Entry, Part, Report } from '../runner';
import { runnerNamed } from '../runners/runners';
import { quote } from '../shell';
import { rootsOf } from '../slot-paths';
import type { Step } from '../step';
import { commandEntries, type Expectations } from './command-entries';
import { failureText, plainText } from './failure-text';
import { missingFiles } from './missing-files';
import { missingPackageOf } from './missing-imports';
import { lacksSnapshot } from './missing-snapshots';
import { needsNetwork } from './network-need';
import { countTests } from './progress';
import { strayFiles, tracingEnvironment } from './stray-files';

export interface StepOptions extends Expectations {
  readonly project: Project;
  readonly slot: Slot;
  readonly mask: SecretMask;
  readonly timeoutMs: number;
  /** Traces Node's imports too, which slows it down. */
  readonly trace?: boolean;
  readonly watch?: Watch;
  /** It has run out of time too when no test has started or ended for this long. */
  readonly quietMs?: number;
  readonly onFinished?: (tests: number) => void;
}

export interface StepOutcome extends CommandResult, Report {
  readonly step: Step;
  readonly strayFiles: readonly string[];
  readonly missingFiles: readonly string[];
  /** What it was doing when it ran out of time. */
  readonly stall?: Stall;
}

export async function runStep(step: Step, options: StepOptions): Promise<StepOutcome> {
  const { project, slot, mask, only, watch, timeoutMs } = options;
  const place = { project, step, slot, scratch: await mkdtemp(join(slot.scratch, 'step-')) };
  const { env, readable } = await environmentFor(place);
  const context = { ...place, env, only, watch };
  const started = await runnerNamed(step.runner).launch(context);
  const direct = { ...started, line: keepingPythonPath(started.line, place.scratch) };
  const launch = hasParts(step) ? await followParts(context, direct) : direct;

  const { onLine } = launch;
  const observer = observe(launch.activity, options);
  const stopCounting = options.onFinished && countTests(launch, options.onFinished);
  // Colours are taken out afterwards, since setting `NO_COLOR` would change the code under test.
  const ended = await slot
    .run({
      line: keepingPythonPath(step.preamble, place.scratch) + launch.line,
      folder: step.folder,
      env: { ...env, ...(options.trace && tracingEnvironment(place)), ...launch.env },
      onLine: onLine && ((line, stream) => onLine(withoutColours(line), stream)),
      readable,
      timeoutMs,
      expiry: observer.expiry,
    })
    .finally(() => {
      observer.stop();
      stopCounting?.();
      return launch.close?.();
    });
  const result = { ...ended, output: withoutColours(ended.output) };
  const stall = result.timedOut ? await observer.stall() : undefined;
  const report = await launch.read();

  const roots = rootsOf(slot);
  const findingsOf = ({ output, folder }: Pick<Part, 'output' | 'folder'>): string[] =>
    findingsIn(mask(plainText(output, roots)), (path) =>
      ['.', folder].some((start) => existsSync(join(slot.root, start, path))),
    );
  const explained = async (raw: Entry): Promise<Entry> => {
    const { failure: printed = '', base = step.folder, checkOutputs, ...entry } = raw;
    if (entry.status !== 'failed') return entry;
    const failure = withoutColours(printed);
    const plain = { ...raw, failure };
    const missingPackage = await missingPackageOf(project, plain);
    return {
      ...entry,
      failure: failureText(failure, { ...place, roots, base, mask }),
      ...(needsNetwork(failure, result) && { needsNetwork: true }),
      ...(checkOutputs && { findings: checkOutputs.flatMap(findingsOf) }),
      ...(missingPackage && { missingPackage }),
      ...((await lacksSnapshot(project, plain)) && { lacksSnapshot: true }),
    };
  };
  const raw = [...report.entries, ...commandEntries(step, result, report, options)];
  const entries = await Promise.all(raw.map(explained));
  const shown = launch.output ? launch.output() + (result.excess ?? '') : result.output;
  const output = mask(plainText(shown, roots));
  return {
    ...result,
    step,
    stall,
    entries,
    complete: report.complete && result.exitCode !== null,
    output,
    missingFiles: missingFiles(place, { output, entries }),
    strayFiles: await strayFiles(place),
  };
}

/** `PYTHONPATH=src pytest` would drop the folder that holds our reporter. */
function keepingPythonPath(line: string, scratch: string): string {
  if (process.platform === 'win32') return line;
  return line.replace(/(?<=^|\s)PYTHONPATH=/g, (start) => `${start}${quote(scratch)}:`);
}
