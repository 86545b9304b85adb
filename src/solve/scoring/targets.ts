import { Fault } from '../../base/fault';
import { listSome } from '../../base/text/text';
import type { TestResult } from '../../testing/test-run';
import type { SolveHost } from '../host';
import type { SolveRequest } from '../request';
import { networkFault, type Baseline } from './baseline';
import { faultForNeeds, standingNeeds } from './needs';
import { failuresAbout, namedTargets, proposeTargets, quotes, testsNamed } from './target-matching';

export async function chooseTargets(
  request: SolveRequest,
  baseline: Baseline,
  host: SolveHost,
): Promise<TestResult[]> {
  const targets = await wantedTargets(request, baseline, host);
  const unrecorded = targets.filter((test) => test.lacksSnapshot);
  if (unrecorded.length > 0) throw snapshotFault(unrecorded);
  const unloadable = request.targets?.length
    ? undefined
    : missingPackageFault(targets, request.task);
  if (unloadable) throw unloadable;
  return targets;
}

/** A package that the task or the test's own name speaks of may be the code that is to be written. */
export function missingPackageFault(tests: readonly TestResult[], task = ''): Fault | undefined {
  const test = tests.find(
    ({ missingPackage, unit }) =>
      missingPackage && !`${task} ${unit}`.toLowerCase().includes(missingPackage.toLowerCase()),
  );
  return (
    test &&
    new Fault(
      'tests',
      `${test.unit} imports ${test.missingPackage}, which is not installed, so no patch can make it load.`,
      'Install it, or name other targets. If it is code that is to be written, name it in the task.',
    )
  );
}

/** To record whatever a candidate produces would pass any patch. */
export function snapshotFault(tests: readonly TestResult[]): Fault {
  return new Fault(
    'tests',
    `These tests compare with a snapshot that is not stored, so no patch can pass them: ${listSome(tests.map(({ id }) => id))}.`,
    'Record the snapshot with your runner and edit it to what you expect, or assert the value in the test, or name other targets.',
  );
}

async function wantedTargets(
  request: SolveRequest,
  baseline: Baseline,
  host: SolveHost,
): Promise<TestResult[]> {
  const names = request.targets ?? [];
  const needs = standingNeeds(baseline, namedIn(request, baseline));
  const failing = baseline.failing.filter((test) => !needs.some(({ id }) => id === test.id));
  const offline = needs.filter(({ lacks }) => lacks.network);
  const cutOff = baseline.run.results.filter((test) => offline.some(({ id }) => id === test.id));

  // Without the network, the very tests that the task may be about cannot be judged.
  const all = [...failing, ...cutOff];
  const wanted = names.length > 0 ? wantedAmong(all, request) : failuresAbout(request.task, all);
  if (wanted.length > 0 && wanted.every((test) => cutOff.includes(test))) {
    throw networkFault(wanted.map(({ id }) => id));
  }
  if (names.length > 0) return namedTargets(names, failing);

  const proposed = proposeTargets(request.task, failing);
  if (failing.length < 2) return proposed;
  if (!host.chooseTargets) {
    if (proposed.length > 1 && wanted.length === 0) {
      const text = `The task points to none of the ${proposed.length} failing tests, so all are targets. If it is about only some, name those as targets.`;
      host.emit({ type: 'notice', text });
    }
    return proposed;
  }
  const chosen = await host.chooseTargets({
    failing: failing.map(({ id }) => id),
    proposed: proposed.map(({ id }) => id),
  });
  host.signal.throwIfAborted();
  return failing.filter(({ id }) => chosen.includes(id));
}

/** Stops a task whose tests lack a file or a variable of the user's. */
export function refuseNeeds(request: SolveRequest, baseline: Baseline): void {
  const fault = faultForNeeds(baseline, namedIn(request, baseline));
  if (fault) throw fault;
}

function namedIn({ task, targets = [] }: SolveRequest, { failing }: Baseline): string[] {
  const named =
    targets.length > 0
      ? targets.flatMap((name) => testsNamed(name, failing))
      : failing.filter((test) => task.includes(test.id) || quotes(task, test));
  return named.map(({ id }) => id);
}

/** Those that the request names, or else those that its words suggest. */
export function wantedAmong(
  failures: readonly TestResult[],
  { task, targets = [] }: SolveRequest,
): TestResult[] {
  if (targets.length === 0) return proposeTargets(task, failures);
  const named = new Set(targets.flatMap((name) => testsNamed(name, failures)));
  return failures.filter((test) => named.has(test));
}
