import { Fault } from '../../base/fault';
import { listSome } from '../../base/text/text';
import { NO_ACCESS, type Access } from '../../testing/access/access';
import { fixedIn } from '../../testing/comparison';
import type { Need } from '../../testing/copy/need';
import { failureKind } from '../../testing/failures';
import type { Suite } from '../../testing/suite';
import type { TestRequest, TestResult, TestRun } from '../../testing/test-run';
import type { SolveHost } from '../host';
import { changingInWholeRuns, type Rerun } from './flakiness';
import { describeProgress } from './progress';

export interface Baseline {
  readonly run: TestRun;
  /** Failures seen twice. Only these can be targets. */
  readonly failing: readonly TestResult[];
  /** The ids of failures that did not stay. */
  readonly flaky: readonly string[];
  /** Failures that go differently when run alone, so that only the whole suite can judge them. */
  readonly needCompany: readonly TestResult[];
  /** The tests that fail or skip for lack of something of the user's, or may. */
  readonly needs: readonly Need[];
  /** What the repository asked for, and the user did not grant. */
  readonly notGranted?: Access;
}

interface BaselineOptions {
  /** Told of the failures before they are sorted. */
  readonly onFailures?: (failures: readonly TestResult[]) => void;
  /** Hears how a long run is getting on. */
  readonly host?: Pick<SolveHost, 'emit'>;
}

/** Runs the untouched snapshot, and sorts its failures into steady, flaky and cut off from the network. */
export async function takeBaseline(
  suite: Suite,
  signal: AbortSignal,
  { onFailures, host }: BaselineOptions = {},
): Promise<Baseline> {
  const telling = (what: string): TestRequest['onProgress'] =>
    host &&
    ((progress) =>
      host.emit({
        type: 'progress',
        progress: { what: `${what}: ${describeProgress(progress)}` },
      }));
  const onProgress = telling('Running the tests');
  const rerun: Rerun = (only) =>
    suite.run({ patch: [], only, signal, onProgress: telling('Trying the failures again') });
  const { notGranted } = suite.summary;
  const first = await suite.baseline(signal, { onProgress });
  const baseline = { ...(await sorted(first, { rerun, onFailures })), notGranted };
  if (!first.cached || baseline.flaky.length === 0) return baseline;

  // A service that was down then may be up now, and a patch that breaks its tests must not pass.
  const again = await suite.baseline(signal, { fresh: true, onProgress });
  return { ...(await sorted(again, { rerun })), notGranted };
}

async function sorted(
  { run, needs = [] }: { readonly run: TestRun; readonly needs?: readonly Need[] },
  { rerun, onFailures }: BaselineOptions & { readonly rerun: Rerun },
): Promise<Baseline> {
  refuseStrayFiles(run);

  const failures = run.results.filter((result) => result.status === 'failed');
  if (failures.length === 0) return { run, failing: [], flaky: [], needCompany: [], needs };
  onFailures?.(failures);

  const second = await rerun(failures);
  const again = new Map(second.results.map((result) => [result.id, result]));
  const passing = new Set(fixedIn(second, failures, []));
  const recovered = failures.filter(({ id }) => passing.has(id));
  const flaky = await changingInWholeRuns(recovered, rerun);

  const steady = failures.filter((test) => !flaky.includes(test));
  const cutOff = steady.filter(({ id }) => again.get(id)?.needsNetwork);
  const failing = steady.filter((test) => !cutOff.includes(test));
  const needCompany = failing.filter((test) => kindOf(again.get(test.id)) !== kindOf(test));
  const flakyIds = flaky.map(({ id }) => id);
  return {
    run,
    failing,
    flaky: flakyIds,
    needCompany,
    // A flaky test has passed without what it seemed to lack.
    needs: [...cutOff.map(needOfNetwork), ...needs.filter(({ id }) => !flakyIds.includes(id))],
  };
}

function needOfNetwork({ id }: TestResult): Need {
  return { id, status: 'failed', lacks: { ...NO_ACCESS, network: true }, isProven: true };
}

function kindOf(result: TestResult | undefined): string {
  return failureKind(result?.failure ?? '');
}

export function networkFault(tests: readonly string[]): Fault {
  return new Fault(
    'needs-network',
    `These tests need the network or a local service: ${listSome(tests)}.`,
    'They run without it unless you allow it.',
    [{ kind: 'allow-network' }],
  );
}

/** A candidate's edits would go unseen by tests that load the user's own copy of the code. */
export function refuseStrayFiles({ strayFiles }: TestRun): void {
  if (strayFiles.length === 0) return;
  throw new Fault(
    'tests',
    `The tests load code from your working tree and not from the private copy (${listSome(strayFiles)}), so they cannot judge a candidate.`,
    'Replace the absolute path or link that leads there with a relative one, or install bubblewrap on Linux.',
  );
}
